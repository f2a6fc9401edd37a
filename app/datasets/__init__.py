"""Built-in data, file readers and the upload store."""
