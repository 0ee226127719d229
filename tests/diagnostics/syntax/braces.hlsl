// A bracket too few or too many gives one error.
float first(float x) { return x;  // error[syntax]: expected '}' after ';' // note: to match this '{'
float second(float x) { return x; }
float third(float x) { return x; }

//--- -T lib_6_8
float inner(float x) {
  if (x > 0) {  // note: to match this '{'
    x = 1;  // error[syntax]: expected '}' after ';'
  return x;
}
float next(float x) { return x; }

//--- -T lib_6_8
namespace sky {
struct Fog {
  float thickness() {  // note: to match this '{'
    return 1;  // error[syntax]: expected '}' after ';'
  float density;
};
}

//--- -T lib_6_8
float early(float x) {
  if (x > 0)
    x = 1;
  }  // error[syntax]: this '}' has no '{' to match
  x += 1;
  return x;
}

//--- -T lib_6_8
float unopened(float x)  // error[syntax]: expected '{' or ';' after ')'
  x += 1;
  return x;
}

//--- -T lib_6_8
float unclosed(float x {  // error[syntax]: expected ')' before '{'
  return x;
}

//--- -T lib_6_8
float list(float x[2) { return x[0]; }  // error[syntax]: expected ']' before ')'
