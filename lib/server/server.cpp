// The message loop of the language server. The server has one thread, since it forks its workers.
// It reads all messages that have arrived before it checks anything, so that only the latest text
// is checked, and goes on reading while a worker runs. A message therefore only changes the
// documents or queues a request. A request waits for the checks of its document, and is dropped if
// the document changes in the meantime.

#include "server/server.h"

#include "gcnregs/error.h"
#include "input/format.h"
#include "server/completion.h"
#include "server/diagnostics.h"
#include "server/hover.h"
#include "server/navigation.h"
#include "server/references.h"
#include "support/files.h"
#include "support/format.h"
#include "support/json.h"
#include "support/text.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/LSP/Transport.h>
#include <poll.h>

#include <list>

namespace gcnregs::server {
namespace {

using llvm::json::Object;
using llvm::json::Value;
using Reply = lsp::Callback<Value>;

/// A message's parameters as plain JSON, for messages that LLVM has no type for, or whose LLVM type
/// omits fields that the server needs.
struct RawParams {
  Object object;
};

// NOLINTNEXTLINE(readability-identifier-naming): LLVM looks it up by this name.
bool fromJSON(const Value& value, RawParams& params, llvm::json::Path) {
  if (const Object* object = value.getAsObject())
    params.object = *object;
  return true;
}

/// The parameters of any request about a document.
struct DocumentParams {
  lsp::TextDocumentIdentifier textDocument;
  lsp::Range range;
  lsp::Position position;
  std::string newName;
  bool includeDeclaration = true;
};

// NOLINTNEXTLINE(readability-identifier-naming): as above.
bool fromJSON(const Value& value, DocumentParams& params, llvm::json::Path path) {
  llvm::json::ObjectMapper mapper(value, path);
  if (const Object* context = mapper ? value.getAsObject()->getObject("context") : nullptr)
    params.includeDeclaration = context->getBoolean("includeDeclaration").value_or(true);
  return mapper && mapper.map("textDocument", params.textDocument) &&
         mapper.mapOptional("range", params.range) &&
         mapper.mapOptional("position", params.position) &&
         mapper.mapOptional("newName", params.newName);
}

enum class Question : std::uint8_t {
  Hints,
  Lenses,
  Actions,
  Hover,
  Definition,
  References,
  Highlights,
  Rename,
  Symbols,
  Completions
};

std::optional<Question> questionOf(llvm::StringRef method) {
  return llvm::StringSwitch<std::optional<Question>>(method)
      .Case("textDocument/inlayHint", Question::Hints)
      .Case("textDocument/codeLens", Question::Lenses)
      .Case("textDocument/codeAction", Question::Actions)
      .Case("textDocument/hover", Question::Hover)
      .Case("textDocument/definition", Question::Definition)
      .Case("textDocument/references", Question::References)
      .Case("textDocument/documentHighlight", Question::Highlights)
      .Case("textDocument/rename", Question::Rename)
      .Case("textDocument/documentSymbol", Question::Symbols)
      .Case("textDocument/completion", Question::Completions)
      .Default(std::nullopt);
}

llvm::Error refusal(lsp::ErrorCode code, std::string_view message) {
  return llvm::make_error<lsp::LSPError>(validUtf8(message), code);
}

bool offers(const RawParams& initialize, llvm::StringRef feature, llvm::StringRef flag) {
  const Object* object = &initialize.object;
  for (const llvm::StringRef key : {llvm::StringRef("capabilities"), {"workspace"}, feature})
    object = object != nullptr ? object->getObject(key) : nullptr;
  return object != nullptr && object->getBoolean(flag) == true;
}

class Server {
public:
  Server(driver::Workspace& workspace, std::FILE* in, llvm::raw_ostream& out,
         std::string_view version)
      : documents(workspace), version(version), descriptor(fileno(in)), input(in), out(out),
        transport(in, out), handler(transport) {
    std::setvbuf(in, nullptr, _IONBF, 0); // A message in a buffer would escape `poll`.
    handler.method("initialize", this, &Server::initialize);
    handler.method("shutdown", this, &Server::shutdown);
    handler.notification("initialized", this, &Server::watchFiles);
    handler.notification("$/cancelRequest", this, &Server::cancel);
    handler.notification("textDocument/didOpen", this, &Server::open);
    handler.notification("textDocument/didChange", this, &Server::change);
    handler.notification("textDocument/didClose", this, &Server::close);
    handler.notification("textDocument/didSave", this, &Server::noteSave);
    handler.notification("workspace/didChangeWatchedFiles", this, &Server::noteChangesOnDisk);
  }

  bool run() {
    while (!hasLeft)
      if (hasMessage() || isShutDown || !step())
        receive();
    return isShutDown;
  }

private:
  struct Pending {
    Value id;
    Question question;
    DocumentParams params;

    [[nodiscard]] const lsp::URIForFile& uri() const { return params.textDocument.uri; }
  };

  /// Thrown to give up a check.
  struct Interruption : std::exception {};

  [[nodiscard]] bool hasMessage() const {
    pollfd watched{descriptor, POLLIN, 0};
    return poll(&watched, 1, 0) > 0;
  }

  /// Reads and handles one message. LLVM's own loop cannot be used, because it leaves no time for
  /// other work between messages, and ends at the first malformed one.
  void receive() {
    std::string text;
    if (input.readMessage(text).failed()) {
      hasLeft = input.isEndOfInput() || input.hasError();
      return;
    }
    // Editors pass on the bytes of a file that is not UTF-8, such as Latin-1 in a comment.
    Value message = nullptr;
    try {
      message = parseJson(validUtf8(text));
    } catch (const Error& error) {
      return transport.reply(nullptr, refusal(lsp::ErrorCode::ParseError, error.what()));
    }
    Object* object = message.getAsObject();
    if (object == nullptr)
      return transport.reply(nullptr, refusal(lsp::ErrorCode::InvalidRequest, "it is no object"));
    dispatch(*object);
  }

  void dispatch(Object& message) {
    if (message.get("result") != nullptr || message.get("error") != nullptr)
      return; // Nothing depends on the answers to the server's own requests.
    const bool isRequest = message.get("id") != nullptr;
    const Value id = std::move(message["id"]);
    Value params = std::move(message["params"]);
    const std::optional<llvm::StringRef> method = message.getString("method");
    if (!method)
      transport.reply(id, refusal(lsp::ErrorCode::InvalidRequest, "it has no method"));
    else if (!isInitialized && isRequest && *method != "initialize")
      transport.reply(id, refusal(lsp::ErrorCode::ServerNotInitialized, "send 'initialize' first"));
    else if (!isInitialized && !isRequest && *method != "exit")
      return; // The protocol has such notifications dropped (LSP, "Initialize Request").
    else if (!isRequest)
      hasLeft = !handler.onNotify(*method, std::move(params));
    else if (isShutDown)
      transport.reply(id, refusal(lsp::ErrorCode::InvalidRequest, "it is shut down"));
    else if (const std::optional<Question> question = questionOf(*method))
      defer(id, *question, params);
    else
      handler.onCall(*method, std::move(params), id);
  }

  void initialize(const RawParams& params, Reply reply) {
    isInitialized = true;
    for (const std::string feature : {"inlayHint", "codeLens"})
      if (offers(params, feature, "refreshSupport"))
        refreshes.insert("workspace/" + feature + "/refresh");
    canWatch = offers(params, "didChangeWatchedFiles", "dynamicRegistration");
    reply(
        Object{{"serverInfo", Object{{"name", "gcnregs"}, {"version", version}}},
               {"capabilities",
                Object{{"textDocumentSync",
                        Object{{"openClose", true},
                               {"change", static_cast<int>(lsp::TextDocumentSyncKind::Incremental)},
                               {"save", true}}},
                       {"inlayHintProvider", true},
                       {"codeLensProvider", Object{{"resolveProvider", false}}},
                       {"codeActionProvider",
                        Object{{"codeActionKinds", llvm::json::Array{lsp::CodeAction::kQuickFix}}}},
                       {"hoverProvider", true},
                       {"definitionProvider", true},
                       {"referencesProvider", true},
                       {"documentHighlightProvider", true},
                       {"renameProvider", true},
                       {"documentSymbolProvider", true},
                       {"completionProvider",
                        Object{{"triggerCharacters", llvm::json::Array{".", "["}}}}}}});
  }

  void watchFiles(const lsp::NoParams&) {
    if (!canWatch)
      return;
    llvm::json::Array watchers;
    std::string suffixes = "S,inc,h";
    for (const std::string_view extension : input::kSourceExtensions)
      suffixes.append(",").append(extension.substr(1));
    for (const std::string& pattern : {std::string("**/.gcnregs.yaml"), "**/*.{" + suffixes + "}"})
      watchers.push_back(Object{{"globPattern", pattern}});
    Object registration{{"id", "files"},
                        {"method", "workspace/didChangeWatchedFiles"},
                        {"registerOptions", Object{{"watchers", std::move(watchers)}}}};
    transport.call("client/registerCapability",
                   Object{{"registrations", llvm::json::Array{std::move(registration)}}},
                   ++requestCount);
  }

  void shutdown(const lsp::NoParams&, Reply reply) {
    isShutDown = true;
    drop(lsp::ErrorCode::RequestCancelled, "it is shut down", [](const Pending&) { return true; });
    reply(nullptr);
  }

  void cancel(const RawParams& params) {
    if (const Value* id = params.object.get("id"))
      drop(lsp::ErrorCode::RequestCancelled, "it was cancelled",
           [&](const Pending& request) { return request.id == *id; });
  }

  void drop(lsp::ErrorCode code, std::string_view reason,
            llvm::function_ref<bool(const Pending&)> isDropped) {
    pending.remove_if([&](const Pending& request) {
      if (!isDropped(request))
        return false;
      transport.reply(request.id, refusal(code, reason));
      return true;
    });
  }

  void open(const lsp::DidOpenTextDocumentParams& params) {
    const lsp::TextDocumentItem& item = params.textDocument;
    update(item.uri, {{.range = {}, .rangeLength = {}, .text = item.text}}, item.version);
  }

  void change(const lsp::DidChangeTextDocumentParams& params) {
    update(params.textDocument.uri, params.contentChanges, params.textDocument.version);
  }

  void update(const lsp::URIForFile& uri,
              const std::vector<lsp::TextDocumentContentChangeEvent>& edits, std::int64_t number) {
    documents.update(uri, edits, number);
    focus = uri;
    needsPublishing = true;
    drop(lsp::ErrorCode::ContentModified, "the document has changed",
         [&](const Pending& request) { return request.uri() == uri; });
  }

  void close(const lsp::DidCloseTextDocumentParams& params) {
    const lsp::URIForFile& uri = params.textDocument.uri;
    documents.close(uri);
    published.erase(uri);
    transport.notify("textDocument/publishDiagnostics",
                     Object{{"uri", uri}, {"diagnostics", llvm::json::Array()}});
    needsPublishing = true;
  }

  /// Checks all documents again after a save. If the editor watches no files, this is the only
  /// chance to notice what other programs wrote.
  void noteSave(const lsp::NoParams&) { documents.markAllStale(); }

  void noteChangesOnDisk(const RawParams& params) {
    if (const llvm::json::Array* changes = params.object.getArray("changes"))
      for (const Value& change : *changes) {
        llvm::json::Path::Root root;
        if (lsp::TextDocumentIdentifier file; lsp::fromJSON(change, file, root))
          documents.noteChangeOnDisk(absolutePath(file.uri.file().str()));
      }
  }

  void defer(const Value& id, Question question, const Value& raw) {
    auto params = lsp::MessageHandler::parse<DocumentParams>(raw, "the", "request");
    if (!params)
      return transport.reply(id, params.takeError());
    focus = params->textDocument.uri;
    pending.push_back({id, question, std::move(*params)});
  }

  /// Does one piece of work, and returns false if there was none.
  bool step() {
    if (std::exchange(needsPublishing, false))
      publish();
    else if (const auto request = firstAnswerable(); request != pending.end())
      answer(request);
    else if (const Document* source = nextToCheck())
      check(*source);
    else
      return false;
    return true;
  }

  std::list<Pending>::iterator firstAnswerable() {
    return llvm::find_if(pending, [&](const Pending& request) {
      const Document* document = documents.find(request.uri());
      return document == nullptr || documents.awaitedBy(*document) == nullptr;
    });
  }

  /// Returns the JSON of a request's result. Throws `Error` if the request cannot be served.
  std::string resultOf(const Pending& request) {
    const Document* document = documents.find(request.uri());
    if (document == nullptr)
      return "null";
    std::string text;
    llvm::raw_string_ostream stream(text);
    // A JSON stream asserts that it gets a value, so none may be open while an answer can throw.
    auto write = [&](const llvm::json::Value& value) { stream << value; };
    const auto& [identifier, range, position, newName, withDefinitions] = request.params;
    switch (request.question) {
    case Question::Hints: {
      llvm::json::OStream json(stream);
      document->hints.writeInlays(document->lines(), range, json);
      break;
    }
    case Question::Lenses: write(document->hints.lenses()); break;
    case Question::Actions: write(actionsAt(*document, range, documents)); break;
    case Question::Hover: write(hoverAt(*document, position, documents)); break;
    case Question::Definition: write(definitionAt(*document, position, documents)); break;
    case Question::References:
      write(referencesAt(*document, position, withDefinitions, documents));
      break;
    case Question::Highlights: write(highlightsAt(*document, position)); break;
    case Question::Rename: write(renameAt(*document, position, newName, documents)); break;
    case Question::Symbols: write(symbolsOf(*document)); break;
    case Question::Completions:
      write(completer.completionsAt(*document, position, documents));
      break;
    }
    return text;
  }

  void answer(std::list<Pending>::iterator request) {
    try {
      send(formatted(R"({{"id":{},"jsonrpc":"2.0","result":{}}})",
                     llvm::formatv("{0}", request->id).str(), resultOf(*request)));
    } catch (const Error& error) {
      // Editors show a failed request to the user, who asks for a rename but not for a hover. A
      // hover can fail if a config was broken on disk since the check.
      lsp::Logger::error("{0}", error.what());
      if (request->question == Question::Rename)
        transport.reply(request->id, refusal(lsp::ErrorCode::RequestFailed, error.what()));
      else
        transport.reply(request->id, Value(nullptr));
    }
    pending.erase(request);
  }

  /// Sends a message directly. LLVM's transport can send neither a streamed result nor a request
  /// without parameters.
  void send(const std::string& body) {
    out << "Content-Length: " << body.size() << "\r\n\r\n" << body;
    out.flush();
  }

  [[nodiscard]] const Document* nextToCheck() const {
    if (const Document* focused = documents.find(focus))
      if (const Document* awaited = documents.awaitedBy(*focused))
        return awaited;
    for (const Document& document : llvm::make_second_range(documents.byPath))
      if (document.staleSince != 0)
        return documents.awaitedBy(document);
    return nullptr;
  }

  /// Checks one document. A long check is abandoned if it is outdated, or holds up another
  /// document. A short check is allowed to finish, since its worker would otherwise lose the
  /// instructions that it has decoded.
  void check(const Document& source) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point late = Clock::now() + std::chrono::milliseconds(500);
    const std::uint64_t change = source.staleSince;
    const bool isEdited = source.checkedVersion != source.version;
    auto isInTheWay = [&] {
      const Document* next = nextToCheck();
      return next == nullptr || next->staleSince != change || firstAnswerable() != pending.end();
    };
    try {
      // The path is copied, since the source may be closed in the meantime.
      documents.check(std::string(source.path), [&](size_t, size_t) {
        while (!hasLeft && hasMessage())
          receive();
        if (hasLeft || isShutDown || (Clock::now() > late && isInTheWay()))
          throw Interruption();
      });
    } catch (const Interruption&) {
      return;
    }
    needsPublishing = true;
    // An editor asks for hints and lenses again by itself only for a document that it has changed.
    if (!isEdited)
      for (const std::string& method : refreshes)
        send(formatted(R"({{"id":{},"jsonrpc":"2.0","method":"{}"}})", ++requestCount, method));
  }

  /// Sends the diagnostics of each document that awaits no check, unless the editor already has the
  /// same ones.
  void publish() {
    for (const Document& document : llvm::make_second_range(documents.byPath)) {
      if (documents.awaitedBy(document) != nullptr)
        continue;
      Object params{{"uri", ownedUri(document.uri)},
                    {"version", document.version},
                    {"diagnostics", diagnosticsOf(document, documents)}};
      if (std::exchange(published[document.uri], params) != params)
        transport.notify("textDocument/publishDiagnostics", std::move(params));
    }
  }

  Documents documents;
  Completer completer;
  const std::string version;
  const int descriptor;
  lsp::JSONTransportInputOverFile input;
  llvm::raw_ostream& out;
  lsp::JSONTransport transport; ///< The transport is used only for sending.
  lsp::MessageHandler handler;
  std::list<Pending> pending;
  std::map<lsp::URIForFile, Object> published;
  std::set<std::string> refreshes;
  lsp::URIForFile focus; ///< The document of the latest edit or request.
  std::int64_t requestCount = 0;
  bool isInitialized = false;
  bool canWatch = false;
  bool needsPublishing = false;
  bool isShutDown = false;
  bool hasLeft = false;
};

} // namespace

bool serve(driver::Workspace& workspace, std::FILE* in, llvm::raw_ostream& out,
           std::string_view version) {
  return Server(workspace, in, out, version).run();
}

} // namespace gcnregs::server
