"""Making a SentencePiece tokeniser lossless.

T5's turns Devanagari and most emoji into one unknown token, which would also make them cheap.
"""

import json

from tokenizers import Regex, Tokenizer, decoders, normalizers, pre_tokenizers

_SPACE = "▁"
_TYPED_SPACE_MARK = "\ufdd0"  # Unicode reserves it for a program's internal use.


def with_byte_fallback(tokenizer: Tokenizer) -> Tokenizer:
    """Keep every id, and append 256 tokens that spell out the bytes of anything else."""
    fields = json.loads(tokenizer.to_str())
    pieces = fields["model"]["vocab"]
    late = sorted((t["id"], t["content"]) for t in fields["added_tokens"] if t["id"] >= len(pieces))
    pieces += [[content, 0.0] for _, content in late]
    if not fields["model"].get("byte_fallback"):
        pieces += [[f"<0x{byte:02X}>", 0.0] for byte in range(256)]
        fields["model"]["byte_fallback"] = True
    lossless = Tokenizer.from_str(json.dumps(fields))
    lossless.normalizer = normalizers.Replace(_SPACE, _TYPED_SPACE_MARK)
    lossless.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Metaspace(_SPACE, prepend_scheme="never"),
            # Typed text must not match a piece such as </s>, <0x41> or en_XX.
            pre_tokenizers.Split(Regex("<|_(?=[A-Z])"), "isolated"),
        ]
    )
    lossless.decoder = decoders.Sequence(
        [
            decoders.Replace(_SPACE, " "),
            decoders.ByteFallback(),
            decoders.Fuse(),
            decoders.Replace(_TYPED_SPACE_MARK, _SPACE),
        ]
    )
    return lossless
