import no_such_library

print(no_such_library.VERSION)
