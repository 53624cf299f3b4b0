"""What all machine code needs: LLVM, the cache, and the operations that have a native form of their own."""
