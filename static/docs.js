// The API reference. Swagger UI would otherwise send the document to a validator on another host.

window.SwaggerUIBundle({ url: "openapi.json", dom_id: "#reference", validatorUrl: null, docExpansion: "none" });
