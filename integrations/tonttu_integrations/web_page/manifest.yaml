name: Web pages
description: Reads a page of the public web as text.
status: false
steady: true
