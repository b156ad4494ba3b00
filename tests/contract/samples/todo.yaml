todo:
