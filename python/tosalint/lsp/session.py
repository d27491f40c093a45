"""The protocol's life cycle. Every request gets an answer, which pygls does not see to."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol


class Session(LanguageServerProtocol):
    _has_begun = False

    def structure_message(self, data: dict[str, Any]) -> Any:
        """Gives None for a message that has been dealt with."""
        if "jsonrpc" not in data or (method := data.get("method")) in (None, types.EXIT):
            return super().structure_message(data)
        errors = types.ErrorCodes
        if self._shutdown:
            code, reason = errors.InvalidRequest, "the server has been shut down"
        elif self._has_begun and method == types.INITIALIZE:
            code, reason = errors.InvalidRequest, "the server has been initialized already"
        elif not self._has_begun and method != types.INITIALIZE:
            code, reason = errors.ServerNotInitialized, "`initialize` must come first"
        else:
            try:
                message = super().structure_message(data)
            except JsonRpcException:
                if "id" not in data:
                    raise
                code, reason = errors.InvalidParams, f"these are not the parameters of {method}"
            else:
                self._has_begun = True
                return message
        if "id" in data:
            self._send_response(data["id"], None, types.ResponseError(code, reason))
        return None

    def handle_message(self, message: Any) -> None:
        if message is not None:
            super().handle_message(message)
