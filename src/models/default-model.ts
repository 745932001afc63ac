// Apart from the catalogue, which `--help` should not have to load.
export const DEFAULT_MODEL = "kev-4b";
