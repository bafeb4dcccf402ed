// Turns a kernel's CUDA source into one that g++ takes after device.h.
#pragma once
#include <algorithm>
#include <cctype>
#include <string>

using std::string;

inline bool isWordCharacter(char c) { return isalnum((unsigned char)c) || c == '_'; }

// Where the comment, literal, word or single character that starts at `at` ends.
inline size_t tokenEnd(const string& text, size_t at) {
  auto after = [&](const string& mark) {
    size_t found = text.find(mark, at + 2);
    return found == string::npos ? text.size() : found + mark.size();
  };
  if (text.compare(at, 2, "//") == 0 || text[at] == '#') return after("\n");
  if (text.compare(at, 2, "/*") == 0) return after("*/");
  size_t end = at + 1;
  if (text[at] == '"' || text[at] == '\'') {
    while (end < text.size() && text[end] != text[at]) end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  while (isWordCharacter(text[at]) && isWordCharacter(text[end])) end++;
  return end;
}

// Drops each top-level definition that holds `asm`, but keeps its lines for the error messages.
inline string withoutAssembly(const string& source) {
  string kept, definition;
  int depth = 0;
  bool hasAssembly = false;
  for (size_t at = 0, end; at < source.size(); at = end) {
    end = tokenEnd(source, at);
    string token = source.substr(at, end - at);
    definition += token;
    depth += (token == "{") - (token == "}");
    hasAssembly |= token == "asm";
    if (depth > 0 || (token != "}" && token != ";" && token[0] != '#')) continue;
    size_t lines = std::count(definition.begin(), definition.end(), '\n');
    kept += hasAssembly ? string(lines, '\n') : definition;
    definition.clear();
    hasAssembly = false;
  }
  return kept + definition;
}

struct HostSource { string header, code; };

// Flow's kernels share the text before their own first declaration.
inline HostSource hostSource(const string& given) {
  string source = withoutAssembly(given), bounds;
  const string mark = "__launch_bounds__(";
  if (size_t start = source.rfind(mark); start != string::npos) {
    start += mark.size();
    bounds = source.substr(start, source.rfind(')', source.find("flow_main", start)) - start);
  }
  size_t split = std::min(source.find("namespace flow_user"), source.find("struct flow_Given"));
  if (split == string::npos) split = 0;
  auto from = [&](size_t at) {
    return "#line " + std::to_string(1 + std::count(&source[0], &source[at], '\n')) + " \"kernel.cu\"\n";
  };
  return {from(0) + source.substr(0, split),
          from(split) + source.substr(split) +
              "\nextern \"C\" __attribute__((visibility(\"default\"))) const stand_in::Kernel "
              "stand_in_kernel = stand_in::describe<flow_main, decltype(flow_main)>(" + bounds + ");\n"};
}
