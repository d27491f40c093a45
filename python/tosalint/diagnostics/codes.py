"""The codes. Each is explained in explanations/CODE.md. Never rename one or change its meaning."""

from enum import StrEnum


class Code(StrEnum):
    # The graph is invalid.
    MALFORMED_OP = "malformed-op"
    RANK_MISMATCH = "rank-mismatch"
    DIM_MISMATCH = "dim-mismatch"
    OUTPUT_SIZE = "output-size"
    LIST_LENGTH = "list-length"
    WINDOW_ATTRIBUTE = "window-attribute"
    KERNEL_TOO_LARGE = "kernel-too-large"
    STRIDE_REMAINDER = "stride-remainder"
    BIAS_CHANNELS = "bias-channels"
    BLOCK_SIZE = "block-size"
    ELEMENT_TYPE = "element-type"
    TYPE_COMBINATION = "type-combination"
    ZERO_POINT = "zero-point"
    EMPTY_DIM = "empty-dim"
    SIZE_OVERFLOW = "size-overflow"
    ELEMENT_COUNT = "element-count"
    BROADCAST = "broadcast"
    AXIS_RANGE = "axis-range"
    VALUE_RANGE = "value-range"
    PERMUTATION = "permutation"
    SLICE_BOUNDS = "slice-bounds"
    RESIZE_REMAINDER = "resize-remainder"
    POWER_OF_TWO = "power-of-two"
    SHAPE_ASSERTION = "shape-assertion"
    UNSUPPORTED_MODE = "unsupported-mode"
    REGION_MISMATCH = "region-mismatch"
    SIGNATURE_MISMATCH = "signature-mismatch"
    UNKNOWN_SYMBOL = "unknown-symbol"
    INVALID_IR = "invalid-ir"
    NO_SUCH_OP = "no-such-op"
    SCALE_CHANGE = "scale-change"
    # The graph may be invalid.
    ANALYSIS_LIMIT = "analysis-limit"
    # Warnings.
    UNKNOWN_OP = "unknown-op"
    UPSTREAM_REJECTS = "upstream-rejects"
    STILL_DYNAMIC = "still-dynamic"
    UNSPECIFIED_TYPE = "unspecified-type"
    UNKNOWN_ATTRIBUTE = "unknown-attribute"
    UNUSED_WAIVER = "unused-waiver"
    UNDEFINED_RESULT = "undefined-result"
    OLD_TOSA = "old-tosa"
    NOT_FINITE = "not-finite"
    DEAD_VALUE = "dead-value"
    ZERO_POINT_MISMATCH = "zero-point-mismatch"
    # The graph is valid, but not for the chosen target.
    TARGET_VERSION = "target-version"
    TARGET_LEVEL = "target-level"
    TARGET_FEATURE = "target-feature"
    TARGET_UNSUPPORTED = "target-unsupported"
    DEVICE_UNSUPPORTED = "device-unsupported"
    # A request cannot be carried out.
    INPUT_SHAPE = "input-shape"
    CANNOT_RESIZE = "cannot-resize"
    CANNOT_UPGRADE = "cannot-upgrade"
    CANNOT_FIT = "cannot-fit"
    MEMORY_LIMIT = "memory-limit"
    PASS_FAILED = "pass-failed"
    UNMET_EXPECTATION = "unmet-expectation"
    CANNOT_RUN = "cannot-run"
    VALUE_MISMATCH = "value-mismatch"
    # The input cannot be read.
    UNREADABLE_FILE = "unreadable-file"
    SYNTAX_ERROR = "syntax-error"
    TRUNCATED_FILE = "truncated-file"
    OTHER_FORMAT = "other-format"
    BYTECODE_VERSION = "bytecode-version"
    LIMIT_EXCEEDED = "limit-exceeded"


PART_OF = {Code.NO_SUCH_OP: Code.UNKNOWN_OP, Code.SCALE_CHANGE: Code.UPSTREAM_REJECTS}
"""A waiver of the wider code covers the narrower one, as stored waivers and settings expect."""
UNREADABLE = frozenset(
    {
        Code.UNREADABLE_FILE,
        Code.SYNTAX_ERROR,
        Code.TRUNCATED_FILE,
        Code.OTHER_FORMAT,
        Code.BYTECODE_VERSION,
        Code.LIMIT_EXCEEDED,
    }
)
WARNINGS = frozenset(
    {
        Code.UNKNOWN_OP,
        Code.UPSTREAM_REJECTS,
        Code.STILL_DYNAMIC,
        Code.UNSPECIFIED_TYPE,
        Code.UNKNOWN_ATTRIBUTE,
        Code.UNUSED_WAIVER,
        Code.UNDEFINED_RESULT,
        Code.OLD_TOSA,
        Code.NOT_FINITE,
        Code.DEAD_VALUE,
        Code.ZERO_POINT_MISMATCH,
    }
)
OF_TARGETS = frozenset(
    {
        Code.TARGET_VERSION, Code.TARGET_LEVEL, Code.TARGET_FEATURE, Code.TARGET_UNSUPPORTED,
        Code.UNDEFINED_RESULT,
    }
)  # fmt: skip
OF_RANGES = frozenset({Code.DEAD_VALUE, Code.ZERO_POINT_MISMATCH})
OF_REQUESTS = frozenset(
    {
        Code.DEVICE_UNSUPPORTED,
        Code.STILL_DYNAMIC, Code.INPUT_SHAPE, Code.CANNOT_RESIZE, Code.CANNOT_UPGRADE,
        Code.CANNOT_FIT, Code.MEMORY_LIMIT, Code.PASS_FAILED, Code.CANNOT_RUN,
        Code.VALUE_MISMATCH, Code.NOT_FINITE,
    }
)  # fmt: skip
