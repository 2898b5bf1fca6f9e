//! Loads the PJRT library and prints its API version. It needs neither Python nor a GPU.

use std::ffi::{c_char, c_int, c_void, CStr, CString};

/// The first fields of PJRT_Api, which keep their place in every version.
#[repr(C)]
struct Api {
    struct_size: usize,
    extension_start: *const c_void,
    version: Version,
}

#[repr(C)]
struct Version {
    struct_size: usize,
    extension_start: *const c_void,
    major: c_int,
    minor: c_int,
}

const RTLD_NOW: c_int = 2;

extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<unsafe extern "C" fn() -> *const Api>;
    fn dlerror() -> *const c_char;
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = CString::new(env!("PJRT_LIBRARY"))?;
    // SAFETY: both strings end in NUL, and GetPjrtApi returns a table that lives as long as the process.
    let version = unsafe {
        let library = dlopen(path.as_ptr(), RTLD_NOW);
        if library.is_null() {
            return Err(CStr::from_ptr(dlerror()).to_string_lossy().into());
        }
        let get_api = dlsym(library, c"GetPjrtApi".as_ptr()).ok_or("the library has no GetPjrtApi")?;
        &(*get_api()).version
    };
    println!("PJRT API {}.{}", version.major, version.minor);
    Ok(())
}
