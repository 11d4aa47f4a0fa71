"""Convert SmolLM2-135M-Instruct for llama-server: togguf.py MODEL_DIR OUT.gguf

Needs the gguf package. The converter of llama.cpp also does this, but needs PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np

source, target = Path(sys.argv[1]), sys.argv[2]
config = json.loads((source / "config.json").read_text())
tokenizer = json.loads((source / "tokenizer.json").read_text())
layers, heads, kv_heads = (config[f"num_{n}"] for n in ("hidden_layers", "attention_heads", "key_value_heads"))

out = gguf.GGUFWriter(target, "llama")
out.add_block_count(layers)
out.add_head_count(heads)
out.add_head_count_kv(kv_heads)
out.add_context_length(config["max_position_embeddings"])
out.add_embedding_length(config["hidden_size"])
out.add_feed_forward_length(config["intermediate_size"])
out.add_layer_norm_rms_eps(config["rms_norm_eps"])
out.add_rope_freq_base(float(config["rope_theta"]))

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
out.add_tokenizer_model("gpt2")
out.add_tokenizer_pre("smollm")
out.add_token_list(tokens)
out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
out.add_token_merges(tokenizer["model"]["merges"])
out.add_bos_token_id(config["bos_token_id"])
out.add_eos_token_id(config["eos_token_id"])

weights = (source / "model.safetensors").read_bytes()
start = 8 + int.from_bytes(weights[:8], "little")
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
for name, entry in json.loads(weights[8:start]).items():
    if name == "__metadata__":
        continue
    first, last = entry["data_offsets"]
    bfloat16 = np.frombuffer(weights[start + first : start + last], np.uint16)
    tensor = (bfloat16.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])
    # llama.cpp rotates neighbouring rows, where the original rotates the halves of a head.
    if n := {"q_proj": heads, "k_proj": kv_heads}.get(name.split(".")[-2]):
        tensor = tensor.reshape(n, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    out.add_tensor(names.get_name(name, try_suffixes=[".weight"]), tensor)

out.write_header_to_file()
out.write_kv_data_to_file()
out.write_tensors_to_file()
out.close()
