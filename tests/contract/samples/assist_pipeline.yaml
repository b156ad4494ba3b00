assist_pipeline:
