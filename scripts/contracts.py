"""An import-linter contract that keeps the studies apart in every layer."""

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output


class OneStudy(Contract):
    """Each module touches at most one study, by its own name or by what it imports."""

    def check(self, graph: ImportGraph, verbose: bool, **options: object) -> ContractCheck:
        studies = {
            name.split(".")[1]
            for name in graph.modules
            if name.startswith("planning.") and name.endswith(".study")
        } - {"runs"}
        broken = {}
        for module in graph.modules:
            names = {module, *graph.find_modules_directly_imported_by(module)}
            touched = {part for name in names for part in name.split(".")[1:]} & studies
            if len(touched) > 1 and "priorities" not in module.split("."):
                broken[module] = sorted(touched)
        return ContractCheck(kept=not broken, metadata=broken)

    def render_broken_contract(self, check: ContractCheck) -> None:
        for module, studies in check.metadata.items():
            output.print_error(f"{module} touches {', '.join(studies)}")
