/* A Windows program that has Microsoft's validator check DXIL containers, and sign those that it accepts.

     validate-dxil.exe FILE...

   An accepted file gets the validator's digest. For a refused one, the reasons go to FILE.refused.
   The status is 0 if every file was judged, whatever the verdicts. dxcompiler.dll must lie beside the program. */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* The parts of dxcapi.h that are needed. Each object starts with a pointer to its table of methods. */
typedef struct Blob {
  const struct BlobMethods* methods;
  /* Only in the blobs that this program makes. */
  void* bytes;
  SIZE_T size;
} Blob;
struct BlobMethods {
  HRESULT (*queryInterface)(Blob*, const GUID*, void**);
  ULONG (*addRef)(Blob*);
  ULONG (*release)(Blob*);
  void* (*bytes)(Blob*);
  SIZE_T (*size)(Blob*);
};

typedef struct Verdict {
  const struct VerdictMethods* methods;
} Verdict;
struct VerdictMethods {
  void* unknown[3];
  HRESULT (*status)(Verdict*, HRESULT*);
  HRESULT (*result)(Verdict*, Blob**);
  HRESULT (*errors)(Verdict*, Blob**);
};

typedef struct Validator {
  const struct ValidatorMethods* methods;
} Validator;
struct ValidatorMethods {
  void* unknown[3];
  HRESULT (*validate)(Validator*, Blob*, UINT32 flags, Verdict**);
};

typedef HRESULT (*CreateInstance)(const GUID* kind, const GUID* face, void** made);

static const GUID kValidatorClass = {0x8ca3e215, 0xf728, 0x4cf3, {0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1}};
static const GUID kValidatorInterface = {0xa6e82bd2, 0x1fd7, 0x4826, {0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a}};
enum { kSignInPlace = 1 };

static HRESULT noInterface(Blob* blob, const GUID* face, void** found) {
  *found = NULL;
  return E_NOINTERFACE;
}
static ULONG uncounted(Blob* blob) { return 1; }
static void* bytesOf(Blob* blob) { return blob->bytes; }
static SIZE_T sizeOf(Blob* blob) { return blob->size; }
static const struct BlobMethods kBlobMethods = {noInterface, uncounted, uncounted, bytesOf, sizeOf};

static void require(int holds, const char* what, const char* name) {
  if (holds) return;
  fprintf(stderr, "validate-dxil: cannot %s %s\n", what, name);
  exit(2);
}

static Blob readFile(const char* path) {
  FILE* file = fopen(path, "rb");
  require(file && fseek(file, 0, SEEK_END) == 0, "open", path);
  const size_t size = ftell(file);
  const Blob blob = {&kBlobMethods, malloc(size + 1), size};
  rewind(file);
  require(blob.bytes && fread(blob.bytes, 1, size, file) == size && fclose(file) == 0, "read", path);
  return blob;
}

static void writeFile(const char* path, const char* suffix, Blob* blob) {
  char name[MAX_PATH];
  require(snprintf(name, sizeof name, "%s%s", path, suffix) < MAX_PATH, "use so long a name as", path);
  FILE* file = fopen(name, "wb");
  const size_t size = blob->methods->size(blob);
  require(file && fwrite(blob->methods->bytes(blob), 1, size, file) == size && fclose(file) == 0, "write", name);
}

int main(int count, char** paths) {
  const HMODULE library = LoadLibraryA("dxcompiler.dll");
  require(library != NULL, "load", "dxcompiler.dll");
  const CreateInstance create = (CreateInstance)GetProcAddress(library, "DxcCreateInstance");
  Validator* validator = NULL;
  require(create && SUCCEEDED(create(&kValidatorClass, &kValidatorInterface, (void**)&validator)), "make",
          "a validator");
  for (int i = 1; i < count; ++i) {
    Blob container = readFile(paths[i]);
    Verdict* verdict = NULL;
    HRESULT status = E_FAIL;
    Blob* reasons = NULL;
    require(SUCCEEDED(validator->methods->validate(validator, &container, kSignInPlace, &verdict)) &&
                SUCCEEDED(verdict->methods->status(verdict, &status)) &&
                (SUCCEEDED(status) || (SUCCEEDED(verdict->methods->errors(verdict, &reasons)) && reasons)),
            "get a verdict on", paths[i]);
    writeFile(paths[i], reasons ? ".refused" : "", reasons ? reasons : &container);
  }
  return 0;
}
