export interface Place {
  readonly file: string;
  /** From 1. Undefined for a problem of the whole file. */
  readonly line?: number;
}

export interface Problem extends Place {
  /** An error stops the agent from starting. */
  readonly severity: "error" | "warning";
  /** What is wrong, and the fix. */
  readonly message: string;
}

/** Collects problems, so that a config's owner sees them all at once. */
export class Problems {
  readonly #problems = new Map<string, Problem>();

  get hasErrors(): boolean {
    return this.list().some(({ severity }) => severity === "error");
  }

  error(place: Place, message: string): undefined {
    this.#add(place, "error", message);
  }

  warn(place: Place, message: string): undefined {
    this.#add(place, "warning", message);
  }

  list(): Problem[] {
    const order = (a: Problem, b: Problem) =>
      a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) : a.file < b.file ? -1 : 1;
    return [...this.#problems.values()].sort(order);
  }

  #add({ file, line }: Place, severity: Problem["severity"], message: string): void {
    const problem = { file, line, severity, message };
    this.#problems.set(formatProblem(problem), problem);
  }
}

export function formatProblem({ file, line, severity, message }: Problem): string {
  return `${file}${line === undefined ? "" : `:${line}`}: ${severity === "warning" ? "warning: " : ""}${message}`;
}
