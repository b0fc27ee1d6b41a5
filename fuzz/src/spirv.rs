//! The reader of `.spv` files, the disassembler, and the writers on what was read.
#![no_main]

use shadebake_translator::{
    Dialect, GlslVersion, Options, Source, Target, check, disassemble, entry_points, translate,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::new("a.spv", bytes);
    let run = |options: Options| {
        let result = translate(std::slice::from_ref(&source), &options, &mut |_| unreachable!());
        result.inspect_err(|errors| assert!(errors.iter().all(|own| own.code() != "internal"), "{errors}")).ok()
    };
    _ = disassemble(&source);
    for entry in entry_points(&source, &Options::new()).into_iter().take(2) {
        let options = Options::new().entry(entry);
        let Some(program) = run(options.clone()) else { continue };
        assert_eq!(program.shaders()[0].spirv().map(size_of_val), Some(bytes.len()));
        run(options.clone().robust(true));
        run(options.clone().targets([Target::Msl]));
        // No driver is quick enough to judge here, so GLSL goes back to our own front end.
        if let Some(program) = run(options.targets([Target::Glsl460])) {
            let shader = &program.shaders()[0];
            let text = Source::new("output.glsl", shader.glsl(GlslVersion::Glsl460).unwrap());
            let options = Options::new().dialect(Dialect::Opengl).stage(shader.stage());
            check(std::slice::from_ref(&text), &options, &mut |_| unreachable!())
                .unwrap_or_else(|errors| panic!("{errors}\n{}", text.text()));
        }
    }
});
