"""The NED language: its values, expressions and types. An ini file's values and keys are NED's too."""
