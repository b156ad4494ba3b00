"""The YAML: read with file and line, merged, validated, and divided into instances."""
