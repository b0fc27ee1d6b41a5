//! Values of 8 and 16 bits that are in no variable of the source still get their capabilities.

use crate::case::Listing;

const HEAD: &str = "comp EXT_shader_explicit_arithmetic_types EXT_shader_16bit_storage EXT_shader_8bit_storage";

fn capabilities(members: &str, body: &str) -> Vec<String> {
    let text =
        format!("layout(binding = 0) buffer Data {{ int i; uint u; float f; {members} }}; void main() {{ {body} }}");
    let mut capabilities = Listing::new(HEAD, &text).operands("OpCapability", 0).split_off(1);
    capabilities.sort();
    capabilities
}

#[test]
fn a_round_trip_needs_arithmetic_unless_the_width_is_stored() {
    assert_eq!(capabilities("", "i = int(int16_t(i));"), ["Int16"]);
    assert_eq!(capabilities("", "u = uint(uint8_t(u));"), ["Int8"]);
    assert_eq!(capabilities("", "f = float(float16_t(f));"), ["Float16"]);
    assert_eq!(capabilities("int16_t s;", "s = int16_t(int8_t(i));"), ["Int8", "StorageBuffer16BitAccess"]);
    assert_eq!(capabilities("int16_t s;", "s = int16_t(i);"), ["StorageBuffer16BitAccess"]);
}

/// `Listing` gives each module to `spirv-val`.
#[test]
fn a_temporary_of_a_stored_type_is_valid() {
    let members = "int16_t s; uint16_t t; f16vec2 h; uint8_t b[2]; int8_t c;";
    let bodies = [
        "s = i > 0 ? s : int16_t(u);",
        "b[i++] = b[i++];",
        "t = uint16_t(s);",
        "i = int(t);",
        "i = int(b[c]);",
        "h.yx = h;",
        "h = f16vec2(f);",
        "f = float(h[i]);",
        "s = int16_t(1);",
        "t = t = uint16_t(u);",
        "f = vec3(h, s++).x;",
        "f = float(f16vec2(vec2(f))[i]);",
    ];
    for body in bodies {
        assert!(capabilities(members, body).len() >= 2, "{body}");
    }
}
