web_page:
