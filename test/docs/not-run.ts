const INSTALL = "test/install/developer.ts installs in this way";
const AIR_GAP = "test/install/air-gap.ts makes and installs an archive in this way";
const BENCHMARK = "a benchmark: it takes minutes, and needs the machine to itself";

/** The examples that examples.test.ts leaves out, each with its reason or the test that covers it. */
export const NOT_RUN = {
  "README.md#kevgate": "`npm test` is this suite, and `npm start` downloads a model of several gigabytes",
  "accuracy.md#the-commands 2": "it puts the whole corpus to Kev's real weights",
  "air-gap.md#making-the-archive": AIR_GAP,
  "air-gap.md#installing": AIR_GAP,
  "air-gap.md#installing 2": AIR_GAP,
  "deploy.md#docker": "it needs Docker and a registry of images",
  "deploy.md#kubernetes": "it needs a cluster with GPUs",
  "experiments.md#tau2-bench": "it needs tau2-bench's harness and a hosted LLM",
  "experiments.md#bfcl-multi-turn": "it needs BFCL's harness and a hosted LLM",
  "install.md#installing": INSTALL,
  "install.md#building-the-addon": INSTALL,
  "install.md#a-smaller-install": INSTALL,
  "models.md#the-stand-in": "it downloads 724 MB; test/models/stand-in.test.ts runs the same download and conversion",
  "performance.md#against-llama-server": BENCHMARK,
  "performance.md#on-your-own-hardware": BENCHMARK,
  "report.md#speed": BENCHMARK,
  "server.md#speed": BENCHMARK,
};
