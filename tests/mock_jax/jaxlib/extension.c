int xla_answer(void);

int answer(void) { return xla_answer() + 2; }

const char *python(void) { return PYTHON; }
