"""LLVM for this CPU: optimising a module, making an object file of it, and loading one."""

import os
import threading
from functools import cache
from typing import Any

import llvmlite.binding as llvm

# LLVM's global context is not thread-safe.
LOCK = threading.RLock()


def cpu() -> tuple[str, str]:
    """The name and features of the CPU to compile for. CLEW_CPU=generic uses no optional instruction."""
    return ("generic", "") if os.environ.get("CLEW_CPU") == "generic" else _host()


def platform() -> str:
    return str(llvm.get_process_triple())


def has_feature(name: str) -> bool:
    return f"+{name}" in cpu()[1].split(",")


@cache
def _host() -> tuple[str, str]:
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # some platforms don't list their features
        return llvm.get_host_cpu_name(), ""


def _target_machine(effort: int = 3) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name, features = cpu()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, opt=effort, reloc=relocation, jit=True)


def parse(source: str) -> Any:
    module = llvm.parse_assembly(source)
    module.triple = llvm.get_process_triple()
    module.data_layout = str(_target_machine().target_data)
    return module


def optimise(module: Any) -> None:
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.slp_vectorization = True
    passes = llvm.create_pass_builder(_target_machine(), options)
    passes.getModulePassManager().run(module, passes)


def optimise_scalar_code(module: Any) -> None:
    """For code that branches at every step, where unrolling and vectors would only cost time."""
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = options.loop_vectorization = options.loop_interleaving = False
    passes = llvm.create_pass_builder(_target_machine(), options)
    passes.getModulePassManager().run(module, passes)


def tidy(module: Any) -> None:
    """The few passes that do most of the good, in an eighth of the time."""
    passes = llvm.create_new_module_pass_manager()
    for name in ("sroa", "simplify_cfg", "instruction_combine", "simplify_cfg"):
        getattr(passes, f"add_{name}_pass")()
    passes.run(module, llvm.create_pass_builder(_target_machine(), llvm.create_pipeline_tuning_options()))


def emit(module: Any, effort: int = 3) -> bytes:
    return bytes(_target_machine(effort).emit_object(module))


class Loaded:
    """Object files in memory. Their code lives as long as this does."""

    def __init__(self, code: bytes, symbol: str, *more: bytes) -> None:
        with LOCK:
            self._engine = llvm.create_mcjit_compiler(parse(""), _target_machine())
            for file in (code, *more):
                self._engine.add_object_file(llvm.ObjectFileRef.from_data(file))
            self._engine.finalize_object()
            self.address: int = self._engine.get_function_address(symbol)

    def find(self, symbol: str) -> int:
        with LOCK:
            return int(self._engine.get_function_address(symbol))

    def share(self, symbols: list[str]) -> None:
        """Let code that is loaded later call these."""
        for symbol in symbols:
            llvm.add_symbol(symbol, self.find(symbol))
