"""Files, URLs and captures to bytes and headers; bytes to text."""
