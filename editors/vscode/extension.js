// Starts `gcnregs server` for the assembly files of a window. All features are the server's.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

// Files are picked by name, so that it does not matter which extension gives them their language.
const FILES = "**/{*.s,*.S,*.asm,*.isa,*.gcn,*.amdgcn,*.rocmasm,*.clrx,*.inc,.gcnregs.yaml}";

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("gcnregs").get("path");
  client = new LanguageClient("gcnregs", { command, args: ["server"] }, {
    documentSelector: [{ scheme: "file", pattern: FILES }],
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
