name: Documents
description: Reads an attached docx, xlsx, pdf or text file.
status: false
steady: true
requires: [Attachments]
