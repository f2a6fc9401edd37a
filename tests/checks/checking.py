import json

import numpy as np

from app.checks.judging import check
from app.checks.shapes import check_request
from app.engine.run import Run
from app.labs import all_labs
from tests.running import messages


def checked(lab, request, **mine):
    body = json.dumps(request | {"mine": mine}, default=np.ndarray.tolist)
    return messages(check(Run(all_labs()[lab], check_request(lab).model_validate_json(body))))[0]


def verdict_on(lab, request, **mine):
    """The verdict, and the ids of its causes."""
    answer = checked(lab, request, **mine)
    return answer["verdict"], [cause["id"] for cause in answer["causes"]]
