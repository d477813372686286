from explain.conftest import check_schema, explain, write

__all__ = ["check_schema", "explain", "write"]
