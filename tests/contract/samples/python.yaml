sandbox:
python: {hub_access: true}
