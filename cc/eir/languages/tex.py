"""EIR to plain TeX. Registers are counters; each block, and each word of memory that is touched, is a macro."""

from itertools import batched

from ..program import Operand, Program
from .templates import spell

# \ifnum knows only <, = and >. The other three relations take its \else branch.
_RELATIONS = {"eq": r"\EQ", "ne": r"\NE", "lt": r"\LT", "gt": r"\GT", "le": r"\LE", "ge": r"\GE"}

_TEMPLATES = {
    "mov": "{0}={1}",
    "add": r"\add{0}{{{1}}}",
    "sub": r"\sub{0}{{{1}}}",
    "load": r"\load{0}{{{1}}}",
    "store": r"\store{0}{{{1}}}",
    "putc": r"\putc{{{0}}}",
    "getc": r"\getc{0}",
    "exit": r"\exit ",
    "jmp": r"\pc={0}",
    "branch": r"{relation}{1}{{{2}}}{{\pc={0}}}",
    "compare": r"\scratch=0 {relation}{0}{{{1}}}{{\scratch=1 }}{0}=\scratch ",
}

_OPENING = r"""% Translated from EIR by tcc-py.
% `tex -8bit NAME.tex` reads NAME.in, if there is one, and writes NAME.out.
\newcount\A \newcount\B \newcount\C \newcount\D \newcount\BP \newcount\SP \newcount\pc \newcount\scratch
\newread\source \openin\source=\jobname.in
\newwrite\sink \immediate\openout\sink=\jobname.out
\def\EQ#1#2#3{\ifnum#1=#2#3\fi} \def\NE#1#2#3{\ifnum#1=#2\else#3\fi}
\def\LT#1#2#3{\ifnum#1<#2#3\fi} \def\GE#1#2#3{\ifnum#1<#2\else#3\fi}
\def\GT#1#2#3{\ifnum#1>#2#3\fi} \def\LE#1#2#3{\ifnum#1>#2\else#3\fi}
\def\add#1#2{\advance#1#2\ifnum#1>16777215 \advance#1-16777216 \fi}
\def\sub#1#2{\advance#1-#2\ifnum#1<0 \advance#1 16777216 \fi}
% A word that was never stored is \relax, which leaves the number at 0.
\def\load#1#2{\scratch=#2#1=0\csname m\the\scratch\endcsname\relax}
\def\store#1#2{\expandafter\edef\csname m\number#2\endcsname{\the#1}}
\def\data#1,{\A=#1 \ifnum\A>0 \store\A\B\fi \advance\B1 \ifnum\A<0 \A=0 \B=0 \else\expandafter\data\fi}

% TeX writes whole lines. \lowercase turns a character into any other.
\def\written{} \def\unread{}
\def\flush{\immediate\write\sink{\written}\immediate\write16{\written}\def\written{}}
{\catcode0=12 \gdef\append{\lccode0=\scratch \lowercase{\edef\written{\written^^@}}}}
\def\putc#1{\scratch=#1\divide\scratch256 \multiply\scratch-256 \advance\scratch#1%
  \ifnum\scratch=10 \flush\else\append\fi}
\def\exit{\ifx\written\empty\else\flush\fi \immediate\closeout\sink \end}

% TeX reads whole lines too, and finds an empty one past the end of the file.
\def\plainly{\catcode\scratch=12 \advance\scratch1 \ifnum\scratch<256 \expandafter\plainly\fi}
\def\refill{{\scratch=0 \plainly \endlinechar=10 \global\read\source to\unread}\ifeof\source\def\unread{}\fi}
\def\take#1#2\stop#3{#3=`#1\relax\def\unread{#2}}
\def\getc#1{\ifx\unread\empty\ifeof\source\else\refill\fi\fi
  \ifx\unread\empty#1=0 \else\expandafter\take\unread\stop#1\fi}

\def\block#1 {\expandafter\def\csname b#1\endcsname}
\def\run{\expandafter\let\expandafter\next\csname b\the\pc\endcsname
  \ifx\next\relax\errmessage{jump to block \the\pc, which does not exist}\let\next\exit\fi
  \advance\pc1 \next\run}
"""

_WORDS_PER_LINE = 24


def translate(program: Program) -> str:
    lines = [_OPENING]
    for pc, block in enumerate(program.blocks):
        code = "%\n".join(spell(instruction, _TEMPLATES, _RELATIONS, _operand) for instruction in block)
        lines.append(f"\\block{pc} {{{code}}}")
    words = [f"{word}," for word in (*program.data, -1)]
    rows = ["".join(row) + "%" for row in batched(words, _WORDS_PER_LINE, strict=False)]
    return "\n".join([*lines, r"\data", *rows, r"\run", ""])


def _operand(operand: Operand) -> str:
    """With the space that ends a number or a name."""
    return f"\\{operand} " if isinstance(operand, str) else f"{operand} "
