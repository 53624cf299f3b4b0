"""The last stage: word operations become LLVM's text, and that becomes an object file."""
