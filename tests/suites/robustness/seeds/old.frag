#version 120
struct Layer { sampler2D map; vec2 scale; };
uniform Layer layers[2];
uniform sampler2DShadow depths;
uniform mat3 tint = mat3(1.0);
uniform bool enabled;
varying vec4 uv[2];
centroid varying vec3 normal;
vec4 sampled(Layer layer, vec2 at) {
    return texture2D(layer.map, at * layer.scale, 0.5);
}
void main() {
    vec4 color = sampled(layers[1], uv[0].st);
#if __VERSION__ >= 120 && !defined(GL_ES)
    color.a *= shadow2DProj(depths, uv[1]).r;
#endif
    for (int i = 0; i < 3; ++i) {
        color[i] = mod(color[i], 0.25) + fwidth(normal[i]);
    }
    if (enabled ^^ any(lessThan(color.rg, gl_FragCoord.xy))) discard;
    gl_FragData[0] = vec4(tint * color.rgb, gl_FrontFacing);
    gl_FragDepth = clamp(length(normal), 0, 1);
}
