"""Blanks the macros that decorate declarations: the grammars cannot read them without a preprocessor."""

import re

from lodemap.parsers.source_text import blank

_PARTS = {
    "MACRO": r"[A-Z][A-Z0-9_]{2,80}+\b",
    "ARGUMENTS": r"\((?:[^()\n]|\((?:[^()\n]|\([^()\n]{0,200}+\)){0,200}+\)){0,200}+\)",
    "ATTRIBUTE": r"__[a-z_]{3,80}+\b",
    "KEYWORD": r"(?:const|struct|union|enum|class|static|extern|inline|virtual|explicit|constexpr|typedef"
    r"|template|namespace|using)\b",
    "PRIMITIVE": r"(?:void|char|short|int|long|float|double|bool|signed|unsigned)\b",
    "STORAGE": r"(?:(?:static|extern|inline|__always_inline|typedef)[ ]){0,3}+",
}
# Each starts with a literal, which keeps the scan fast. The group that matches is blanked.
_PATTERNS = (
    # Attributes in the style of Linux and the BSDs: static int __init setup(void __user *data)
    r"""(__(?<!\w__)(?:
        (?:aligned|alloc_size|printf|scanf|section|acquires|releases|must_hold|counted_by)<ARGUMENTS>
      | (?:(?:mem|net_|dev)?(?:init|exit)(?:data|const|conf)?|user|iomem|rcu|percpu|force|bitwise|packed
          |(?:maybe_|always_)?unused|used|weak|cold|pure|sched|ref|kprobes|noreturn|must_check|always_inline
          |visible|read_mostly|ro_after_init|(?:__)?cacheline_\w+|cdecl|stdcall|BEGIN_DECLS|END_DECLS)\b(?!\()
    ))""",
    r"""\n(?:
        # Before a type: API_EXPORT int open(void);
        [ \t]*+<STORAGE>(<MACRO>|<ATTRIBUTE>(?:<ARGUMENTS>)?|asmlinkage|noinline\w*+|notrace|noinstr)
        (?=\s++(?:<KEYWORD>|<PRIMITIVE>) | [ ](?!<MACRO>[ ])[\w:]++[ *&]++[\w:]++[(;])
        # After a type: int WINAPI main(void)
      | <STORAGE>(?!<KEYWORD>)\w++\**+[ ]\**+(<MACRO>|notrace|noinline)(?=\s++\w++\()
        # In place of whole declarations: Q_OBJECT
      | (?<=[;{}\n]\n)[ \t]*+(<MACRO>(?:<ARGUMENTS>)?)(?=\n\s*+(?:<KEYWORD>|\w++[ *]++\w|\w++:|<MACRO>\n))
      | (?<=;\n)[ \t]*+(<MACRO>)(?=\n\s*+[}/])
      | [ \t]++(<MACRO>(?<=_FIELDS))(?=\n)
        # What follows the name of a function that a macro declares: SYSCALL_DEFINE1(close, int, fd) {
      | (?!TEST|TYPED_TEST)<MACRO>\(\w++(,[^(){};\#]{0,500}+)(?=\)\s*+\{)
    )""",
    # After the parameters: void Lock() REQUIRES(mutex);
    r"""\n[ ]{0,4}+(?!else\b|return\b)(?:[\w:<>]++[ *&]++){1,7}+[\w:]++\([^();{}]{0,400}+\)(?:[ ]const)?\s++
        ((?:(?:<MACRO>|<ATTRIBUTE>)(?:<ARGUMENTS>)?\s*+){1,4}+)(?=[;{])""",
    # In the head of a class: class API_EXPORT Table {
    r"class[ ](<MACRO>(?:<ARGUMENTS>)?)(?=[ ](?!final\b)\w++\s*+(?:[{:]|final\b))",
    r"struct[ ](<MACRO>(?:<ARGUMENTS>)?)(?=[ ](?!final\b)\w++\s*+(?:[{:]|final\b))",
    # Unreal's marks for reflection, and Qt's.
    r"""\n[ \t]*+((?:U(?:CLASS|STRUCT|ENUM|INTERFACE|PROPERTY|FUNCTION|DELEGATE)|GENERATED_\w*BODY
        |Q_(?:PROPERTY|ENUMS?|ENUM_NS|FLAGS?|DECLARE_[A-Z_]++|DISABLE_COPY\w*+|INTERFACES|CLASSINFO))<ARGUMENTS>)""",
    r"(U(?<!\wU)(?:META|PARAM)<ARGUMENTS>)",
    r"(Q(?<!\wQ)(?:_OBJECT|_GADGET|_INVOKABLE|_EMIT|_SLOTS|_SIGNALS:|ML_ELEMENT|ML_SINGLETON)(?!\w))",
    r"\n[ \t]*+(?:(?:public|protected|private)[ ](slots)(?=:)|(signals:)(?=\n)|(emit)(?=[ ]\w))",
    # In a module: export int area();
    r"\n(export)(?=[ ](?!module\b|import\b)\w)",
    # After a field: int count GUARDED_BY(mutex);
    r"(GUARDED_BY(?<!\wGUARDED_BY)<ARGUMENTS>)",
    # A comment in the middle of a macro's body, where the grammars would end the macro.
    r"\\\n[^\n/]*+(/\*[^\n*]*+\*/)",
    # A calling convention: typedef BOOL (WINAPI *callback)(void);
    r"\((<MACRO>)(?=[ ]?\*[ ]?\w++\)\s*+\()",
)
_ANNOTATIONS = [
    re.compile(re.sub(r"<([A-Z]+)>", lambda part: _PARTS[part[1]], pattern).encode(), re.VERBOSE)
    for pattern in _PATTERNS
]
_MODULE_LINE = re.compile(rb'\n(?:export )?(?:module|import)\b[\w .:<>/"]{0,200}+;')


def without_annotations(source: bytes) -> bytes:
    result = bytearray(source)
    for pattern in _ANNOTATIONS:
        for match in pattern.finditer(source):
            start, end = match.span(match.lastindex or 0)
            is_directive = source.startswith(b"#", source.rfind(b"\n", max(start - 200, 0), start) + 1)
            if not is_directive:
                result[start:end] = blank(source[start:end])
    # The grammar has no modules, but it takes any directive. The added line break finds the first line too.
    for line in _MODULE_LINE.finditer(b"\n" + source):
        result[line.start()] = ord("#")
    # The grammars would search to the end of the file from each comment that is never closed.
    closed = source.rfind(b"*/") + 1
    result[closed:] = result[closed:].replace(b"/*", b"  ")
    return bytes(result)
