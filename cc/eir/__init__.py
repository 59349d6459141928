"""A second back end: the IR to EIR, the instruction set of ELVM, and from there to other languages.

    link → legalize → lay out memory → select instructions → EIR text → read → interpret, or translate

EIR has six registers, unsigned words of 24 bits, and no arithmetic but add, subtract and compare. C keeps the meaning
that it has on x86-64. `memory` says how bytes are kept in such words, and `arithmetic` how wide integers are.
`compiler` chains the first steps, `program` reads the text, and `interpreter` and `languages` take it from there.
"""
