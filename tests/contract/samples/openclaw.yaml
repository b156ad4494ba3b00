openclaw:
  desk: {url: "http://127.0.0.1:$PORT", token: open-sesame}
