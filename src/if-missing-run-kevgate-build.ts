// The package's main entry. An install from git with scripts switched off has no dist/, and all that Node then tells
// the user is this file's name.
export * from "./index.js";
