// Carries out the plans of webgl.rs.

/**
 * @typedef {{target: number, format: [number, number, number], parameters: [number, number][],
 *     images: {target: number, level: number, size: number[], bytes: number[]}[]}} WebglTexture
 * @typedef {{mode: number, first: number, count: number, instances: number, size: [number, number], depth: boolean,
 *     clipDistances: number, targets: WebglTexture[], attributes: Object<string, number[]>,
 *     uniforms: [string, number[]][], blocks: [string, number, number[]][],
 *     textures: [string, number, WebglTexture][]}} WebglDraw
 * @typedef {{context: string, extensions: string[], stages: [number, string][], locations: [string, number][],
 *     draw?: WebglDraw}} WebglPlan
 */

const GL = WebGL2RenderingContext;
const ARRAYS = { [GL.UNSIGNED_BYTE]: Uint8Array, [GL.FLOAT]: Float32Array, [GL.INT]: Int32Array, [GL.UNSIGNED_INT]: Uint32Array };

/** The scalar, the shape and the setter of each type that holds numbers. */
const NUMERIC = new Map();
for (const [name, type] of Object.entries(GL)) {
    const [, base, kind, first = 1, second] = /^(FLOAT|INT|UNSIGNED_INT|BOOL)(?:_(VEC|MAT)(\d)(?:x(\d))?)?$/.exec(name) ?? [];
    const suffix = { FLOAT: "f", INT: "i", BOOL: "i", UNSIGNED_INT: "ui" }[base];
    const setter = kind == "MAT" ? `uniformMatrix${name.split("MAT")[1]}fv` : `uniform${first}${suffix}v`;
    if (base) NUMERIC.set(type, { scalar: GL[base], columns: kind == "MAT" ? +first : 1, rows: +(second ?? first), setter });
}

const contexts = new Map();
const programs = new Map();

/**
 * An extension cannot be turned off, so each set of them has its own context.
 * @param {string} context
 * @param {string[]} extensions
 * @returns {WebGL2RenderingContext}
 */
function webglContext(context, extensions) {
    const make = () => {
        const gl = new OffscreenCanvas(1, 1).getContext(context);
        if (!gl) throw new Lost(`the browser gives no ${context} context`);
        const lacking = extensions.find(name => !gl.getExtension(name));
        if (lacking) throw new Error(`the browser lacks ${lacking}`);
        return gl;
    };
    const release = (/** @type {WebGL2RenderingContext} */ gl) => {
        programs.clear();
        gl.getExtension("WEBGL_lose_context").loseContext();
    };
    return cached(contexts, [context, extensions], 8, make, release);
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {WebglPlan} plan
 * @returns {WebGLProgram}
 */
function link(gl, { stages, locations }) {
    // A failure without a log is the first sign that the process behind the context has ended.
    /** @type {(what: string, log: string | null) => Error} */
    const failure = (what, log) => (log ? new Error(`${what}: ${log}`) : new Lost(`${what}, and says nothing`));
    const program = gl.createProgram();
    for (const [stage, text] of stages) {
        const shader = gl.createShader(stage);
        gl.shaderSource(shader, text);
        gl.compileShader(shader);
        if (!gl.getShaderParameter(shader, GL.COMPILE_STATUS)) {
            throw failure(`WebGL rejects the ${stage == GL.VERTEX_SHADER ? "vertex" : "fragment"} shader`, gl.getShaderInfoLog(shader));
        }
        gl.attachShader(program, shader);
        gl.deleteShader(shader);
    }
    if (stages.length == 1) return program;
    for (const [name, location] of locations) gl.bindAttribLocation(program, location, name);
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, GL.LINK_STATUS)) throw failure("WebGL does not link the program", gl.getProgramInfoLog(program));
    for (const [name, location] of locations) {
        if (![-1, location].includes(gl.getAttribLocation(program, name))) throw new Error(`\`${name}\` is not at location ${location}`);
    }
    return program;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {WebglTexture} texture
 * @returns {WebGLTexture}
 */
function webglTexture(gl, { target, format: [internal, format, type], parameters, images }) {
    const texture = gl.createTexture();
    gl.bindTexture(target, texture);
    for (const { target, level, size, bytes } of images) {
        gl[`texImage${size.length}D`](target, level, internal, ...size, 0, format, type, new ARRAYS[type](new Uint8Array(bytes).buffer));
    }
    for (const [name, value] of parameters) gl.texParameteri(target, name, value);
    return texture;
}

/**
 * Gives the program its uniforms, blocks, textures and attributes. What is not active is ignored.
 * @param {WebGL2RenderingContext} gl
 * @param {WebGLProgram} program
 * @param {WebglDraw} draw
 */
function bindWebgl(gl, program, draw) {
    /** @type {(count: number, query: string) => WebGLActiveInfo[]} */
    const active = (count, query) => Array.from({ length: gl.getProgramParameter(program, count) }, (_, index) => gl[query](program, index));
    const array = (/** @type {string} */ name) => name.replace(/\[\d+\]$/, "");
    const types = new Map(active(GL.ACTIVE_UNIFORMS, "getActiveUniform").map(({ name, type }) => [array(name), NUMERIC.get(type)]));
    for (const [name, values] of draw.uniforms) {
        const location = gl.getUniformLocation(program, name);
        const numeric = types.get(array(name));
        if (location) gl[numeric.setter](location, ...(numeric.columns > 1 ? [false] : []), values);
    }
    for (const [name, unit, texture] of draw.textures) {
        gl.activeTexture(GL.TEXTURE0 + unit);
        webglTexture(gl, texture);
        gl.uniform1i(gl.getUniformLocation(program, name), unit);
    }
    for (const [name, numeric] of types) {
        if (!numeric && !draw.textures.some(([given]) => array(given) == name)) throw new Error(`no texture is given for \`${name}\``);
    }
    for (const [name, unit, bytes] of draw.blocks) {
        const index = gl.getUniformBlockIndex(program, name);
        if (index != GL.INVALID_INDEX) gl.uniformBlockBinding(program, index, unit);
        gl.bindBufferBase(GL.UNIFORM_BUFFER, unit, gl.createBuffer());
        gl.bufferData(GL.UNIFORM_BUFFER, new Uint8Array(bytes), GL.STATIC_DRAW);
    }
    for (let location = 0; location < 16; location++) gl.disableVertexAttribArray(location);
    for (const { name, type } of active(GL.ACTIVE_ATTRIBUTES, "getActiveAttrib").filter(({ name }) => !name.startsWith("gl_"))) {
        const { scalar, columns, rows } = NUMERIC.get(type);
        if (!draw.attributes[name]) throw new Error(`the attribute \`${name}\` needs a value`);
        gl.bindBuffer(GL.ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(GL.ARRAY_BUFFER, new ARRAYS[scalar](draw.attributes[name]), GL.STATIC_DRAW);
        for (let column = 0; column < columns; column++) {
            const location = gl.getAttribLocation(program, name) + column;
            if (scalar == GL.FLOAT) gl.vertexAttribPointer(location, rows, scalar, false, 4 * columns * rows, 4 * column * rows);
            else gl.vertexAttribIPointer(location, rows, scalar, 0, 0);
            gl.enableVertexAttribArray(location);
        }
    }
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {WebGLProgram} program
 * @param {WebglDraw} draw
 * @returns {number[][]} The bytes of each target.
 */
function drawWebgl(gl, program, draw) {
    const targets = draw.targets.map(target => webglTexture(gl, target));
    const points = targets.map((_, index) => GL.COLOR_ATTACHMENT0 + index);
    /** @type {(textures: WebGLTexture[]) => void} */
    const attach = textures => {
        gl.bindFramebuffer(GL.FRAMEBUFFER, gl.createFramebuffer());
        textures.forEach((texture, index) => gl.framebufferTexture2D(GL.FRAMEBUFFER, points[index], GL.TEXTURE_2D, texture, 0));
    };
    attach(targets);
    if (points.length > 1) gl.drawBuffers ? gl.drawBuffers(points) : gl.getExtension("WEBGL_draw_buffers").drawBuffersWEBGL(points);
    if (draw.depth) {
        const depth = gl.createRenderbuffer();
        gl.bindRenderbuffer(GL.RENDERBUFFER, depth);
        gl.renderbufferStorage(GL.RENDERBUFFER, GL.DEPTH_COMPONENT16, ...draw.size);
        gl.framebufferRenderbuffer(GL.FRAMEBUFFER, GL.DEPTH_ATTACHMENT, GL.RENDERBUFFER, depth);
        gl.clear(GL.DEPTH_BUFFER_BIT);
    }
    gl.viewport(0, 0, ...draw.size);
    gl.useProgram(program);
    bindWebgl(gl, program, draw);
    const switches = [GL.DEPTH_TEST, ...Array.from({ length: draw.clipDistances }, (_, index) => 0x3000 + index)];
    switches.forEach(name => gl.enable(name));
    if (draw.instances == 1) gl.drawArrays(draw.mode, draw.first, draw.count);
    else gl.drawArraysInstanced(draw.mode, draw.first, draw.count, draw.instances);
    switches.forEach(name => gl.disable(name));
    return draw.targets.map(({ format: [, format, type] }, index) => {
        const pixels = new ARRAYS[type](4 * draw.size[0] * draw.size[1]);
        if (targets.length > 1) attach([targets[index]]);
        gl.readPixels(0, 0, ...draw.size, format, type, pixels);
        return [...new Uint8Array(pixels.buffer)];
    });
}

/**
 * @param {WebglPlan} plan
 * @returns {{targets?: number[][]}}
 */
function runWebgl(plan) {
    const { draw, ...linked } = plan;
    const gl = webglContext(plan.context, plan.extensions);
    try {
        // A program keeps its uniforms, so it is used again only by a plan that sets the same ones.
        const key = [linked, draw?.uniforms.map(([name, values]) => [name, values.length])];
        const [, program] = cached(programs, key, 1, () => [gl, link(gl, plan)], ([own, old]) => own.deleteProgram(old));
        return { targets: draw && drawWebgl(gl, program, draw) };
    } finally {
        const error = gl.getError();
        if (gl.isContextLost()) throw new Lost("WebGL lost its context");
        while (error && gl.getError());
        if (error) throw new Error(`WebGL raised ${Object.keys(GL).find(name => GL[name] == error)}`);
    }
}
