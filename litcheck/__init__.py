"""lit, FileCheck and LLVM's update scripts in one package.

The names in `__all__` are the public API. They are imported on first use, since every command imports this module.
"""

__all__ = ["CheckError", "CheckResult", "Failure", "check"]

TYPE_CHECKING = False  # Importing `typing` for this would slow every start.
if TYPE_CHECKING:
    from litcheck._api import CheckError, CheckResult, Failure, check
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'litcheck' has no attribute {name!r}")
        from litcheck import _api

        return getattr(_api, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
