"""The baseline: an SVM explorer as one would write it with Dash and scikit-learn."""

import numpy as np
import plotly.graph_objects as go
from dash import Dash, Input, Output, dcc, html
from sklearn.datasets import make_moons
from sklearn.metrics import confusion_matrix, roc_curve
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

CELLS = 64
"""The field has as many cells as mlscope's."""

app = Dash(__name__)
server = app.server
graphs = [dcc.Graph(id=id, style={"width": width}) for id, width in [("field", 520), ("roc", 300), ("confusion", 300)]]
app.layout = html.Div(
    [dcc.Slider(0.1, 10, 0.01, value=1, marks=None, id="C"), html.Div(graphs, style={"display": "flex"})]
)


@app.callback([Output(graph.id, "figure") for graph in graphs], Input("C", "value"))
def explore(C):
    X, y = make_moons(300, noise=0.2, random_state=0)
    X, X_test, y, y_test = train_test_split(StandardScaler().fit_transform(X), y, test_size=0.25, random_state=0)
    model = SVC(C=C, gamma=2).fit(X, y)
    axis = np.linspace(-2.6, 2.6, CELLS)
    field = model.decision_function(np.dstack(np.meshgrid(axis, axis)).reshape(-1, 2)).reshape(CELLS, CELLS)
    scores = model.decision_function(X_test)
    false_alarms, hits, _ = roc_curve(y_test, scores)
    picture = [
        go.Contour(x=axis, y=axis, z=field, colorscale="RdBu", showscale=False),
        go.Scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker={"color": y}),
        go.Scatter(x=X_test[:, 0], y=X_test[:, 1], mode="markers", marker={"color": y_test, "symbol": "circle-open"}),
    ]
    confusion = go.Heatmap(z=confusion_matrix(y_test, scores > 0), texttemplate="%{z}", showscale=False)
    # Plain dictionaries spare the baseline the cost of copying a template into each figure.
    return [
        {"data": traces, "layout": {"showlegend": False}}
        for traces in (picture, [go.Scatter(x=false_alarms, y=hits)], [confusion])
    ]
