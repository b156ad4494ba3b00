sandbox:
shell:
