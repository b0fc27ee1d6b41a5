@vs vs
layout(binding = 2) uniform vs_params { mat4 mvp; ivec2 cell; vec4 tints[2]; } params;
layout(binding = 4) readonly buffer lifts { float lift[]; };
in vec4 position;
in uint id;
out vec2 uv;
void main() {
    gl_Position = params.mvp * position + lift[id];
    uv = params.tints[1].xy + vec2(params.cell);
}
@end

@fs fs
@image_sample_type heights unfilterable_float
layout(binding = 0) uniform fs_params { float gain; };
layout(binding = 1) uniform texture2DArray heights;
layout(binding = 3) uniform sampler point;
in vec2 uv;
out vec4 colour;
void main() { colour = gain * texture(sampler2DArray(heights, point), uv.xyy); }
@end

@cs cs
layout(local_size_x = 8, local_size_y = 4) in;
layout(binding = 6) buffer counts { uint count[]; };
layout(binding = 5, rgba8) uniform writeonly image2D canvas;
void main() { imageStore(canvas, ivec2(count[0]++), vec4(1.0)); }
@end

@program draw vs fs
@program paint cs
