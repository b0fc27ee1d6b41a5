//! WGSL and SPIR-V as input, and `disasm`.

use crate::{FRAGMENT, Scratch, VERTEX};

const KERNELS: &str = "@compute @workgroup_size(1) fn clear() {}\n@compute @workgroup_size(2) fn sum() {}\n";

#[test]
fn a_file_gives_an_output_for_each_entry_point() {
    let scratch = Scratch::new();
    scratch.write("a.wgsl", KERNELS).passes("build a.wgsl --out-dir all");
    scratch.passes("build a.wgsl --entry sum --out-dir one");
    assert_eq!([scratch.files("all"), scratch.files("one")], ["a.wgsl.clear.spv a.wgsl.sum.spv", "a.wgsl.spv"]);
    assert_eq!(scratch.read("one/a.wgsl.spv"), scratch.read("all/a.wgsl.sum.spv"));
    assert!(scratch.passes("reflect one/a.wgsl.spv").contains("\"entry\": \"sum\""));
    scratch.refuses("check a.wgsl --entry product", "it has `clear` (compute), `sum` (compute)");
    assert_eq!(scratch.write("b.wgsl", "fn").error("check b.wgsl")["code"]["code"], "invalid_wgsl");
}

#[test]
fn a_folder_leaves_out_what_was_compiled_from_its_sources() {
    let scratch = Scratch::new();
    scratch.write("in/a.vert", VERTEX).write("in/a.frag", FRAGMENT).write("in/library.wgsl", "fn help() {} // @vertex");
    scratch.passes("build in --target spirv --target wgsl --out-dir in");
    for stage in ["vert", "frag"] {
        scratch.write(&format!("in/b.{stage}.spv"), scratch.read(&format!("in/a.{stage}.spv")));
    }
    scratch.passes("build in --out-dir out");
    assert_eq!(scratch.files("out"), "a.frag.spv a.vert.spv b.frag.spv.spv b.vert.spv.spv");
    scratch.passes("check --link in/a.vert in/b.frag.spv");
}

#[test]
fn disasm_prints_a_module_or_says_how_it_is_damaged() {
    let scratch = Scratch::new();
    scratch.write("a.frag", FRAGMENT).passes("build a.frag --out-dir .");
    let text = scratch.passes("disasm a.frag.spv");
    assert!(text.contains("OpEntryPoint Fragment") && text.contains("OpVectorShuffle"), "{text}");
    assert_eq!(scratch.passes("disasm a.frag"), text);
    let error = scratch.write("cut.spv", &scratch.read("a.frag.spv")[..32]).error("disasm cut.spv");
    assert_eq!(error["code"]["code"], "invalid_spirv");
    let message = "`cut.spv` is damaged: it ends in the middle of an instruction, at `OpMemoryModel` (word 7)";
    assert_eq!(error["message"], message);
}
