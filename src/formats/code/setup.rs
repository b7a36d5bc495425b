//! The statements that tell an API where each attribute of a declaration is.

use crate::assembly::Api;
use crate::formats::raw::{Field, VertexStream};
use crate::mesh::{Encoding, Scalar, Semantic, VertexFormat};
use crate::named::Named;

/// WebGL's specification allows no more.
const LONGEST_WEBGL_STRIDE: usize = 255;

/// One field as an API fetches it.
struct Input<'a> {
    location: usize,
    binding: usize,
    stride: usize,
    field: &'a Field,
    /// Bytes up to the next field or vertex.
    room: usize,
}

/// What a shader is handed for the stored numbers.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Float,
    Share,
    Integer,
    /// Integers, turned into floats.
    Scaled,
}

fn inputs(streams: &[VertexStream]) -> Vec<Input<'_>> {
    let mut inputs = Vec::new();
    for (binding, stream) in streams.iter().enumerate() {
        for field in stream.fields.iter().filter(|field| !field.is_flag()) {
            inputs.push(Input {
                location: inputs.len(),
                binding,
                stride: stream.stride(),
                field,
                room: stream.room_at(field.offset),
            });
        }
    }
    inputs
}

/// The lines, with a remark in place of each that the API cannot have.
pub fn statements(api: Api, streams: &[VertexStream]) -> Vec<String> {
    let (mut lines, mut bound) = (Vec::new(), None);
    for input in inputs(streams) {
        if bound.replace(input.binding) != Some(input.binding) {
            lines.extend(input.binding_statement(api));
        }
        let Field { format, .. } = input.field;
        let rest = match format.encoding {
            Encoding::Fixed(step) => format!("; multiply by {step} in the shader"),
            _ if format.is_biased() => "; take 2x - 1 in the shader".into(),
            _ => String::new(),
        };
        let key = input.field.key();
        lines.push(match input.statement(api) {
            Some(statement) => format!("{statement} // {key}{rest}"),
            None => format!("// {}", input.refusal(api)),
        });
    }
    lines.extend((api == Api::D3d9).then(|| "D3DDECL_END()".into()));
    lines
}

/// A sentence for each field that the API cannot fetch.
pub fn refusals(api: Api, streams: &[VertexStream]) -> Vec<String> {
    let refused = inputs(streams).into_iter().filter(|input| input.statement(api).is_none());
    refused.filter(|_| api != Api::Gltf).map(|input| input.refusal(api)).collect()
}

impl Input<'_> {
    fn refusal(&self, api: Api) -> String {
        let (Field { format, offset, .. }, key) = (self.field, self.field.key());
        format!(
            "{} cannot fetch the {key} as {format} at byte {offset} of {}.",
            api.label(),
            self.stride
        )
    }

    fn reading(&self) -> Reading {
        let Field { format, semantic, .. } = self.field;
        let is_count = matches!(semantic, Semantic::Joints(_) | Semantic::Custom(_));
        match format.encoding {
            _ if format.scalar.is_float() => Reading::Float,
            Encoding::Normalised | Encoding::Biased | Encoding::Packed(_) => Reading::Share,
            Encoding::Plain if is_count => Reading::Integer,
            Encoding::Plain | Encoding::Fixed(_) => Reading::Scaled,
        }
    }

    /// For 10-10-10-2, the one packed format that APIs have, whether it is signed.
    fn ten_bits(&self) -> Option<bool> {
        let name = self.field.format.to_string();
        name.get(5..)?.starts_with("10-10-10-2").then(|| name.starts_with("snorm"))
    }

    /// The narrowest of an API's widths that covers the field and reads only padding besides.
    fn width_among(&self, widths: &[usize]) -> Option<usize> {
        let VertexFormat { scalar, width, .. } = self.field.format;
        widths.iter().copied().find(|&own| own >= width && own * scalar.size() <= self.room)
    }

    /// Most APIs have no three numbers of 8 or 16 bits.
    fn usual_width(&self) -> Option<usize> {
        self.width_among(if self.field.format.scalar.size() < 4 {
            &[1, 2, 4]
        } else {
            &[1, 2, 3, 4]
        })
    }

    fn binding_statement(&self, api: Api) -> Option<String> {
        let Self { binding, stride, .. } = self;
        Some(match api {
            Api::OpenGl => format!("glBindBuffer(GL_ARRAY_BUFFER, buffers[{binding}]);"),
            Api::WebGl2 => format!("gl.bindBuffer(gl.ARRAY_BUFFER, buffers[{binding}]);"),
            Api::Vulkan => format!(
                "VkVertexInputBindingDescription{{{binding}, {stride}, VK_VERTEX_INPUT_RATE_VERTEX}}"
            ),
            Api::D3d9 | Api::D3d11 | Api::D3d12 => {
                format!("// Slot {binding} has a stride of {stride}.")
            }
            Api::Metal => format!("descriptor.layouts[{binding}].stride = {stride};"),
            Api::WebGpu => {
                format!("// buffers[{binding}] has arrayStride: {stride}, and these attributes:")
            }
            Api::Gltf => return None,
        })
    }

    fn statement(&self, api: Api) -> Option<String> {
        let Self { location, binding, stride, field: Field { format, offset, .. }, .. } = *self;
        let unit = match api {
            Api::OpenGl => 1,
            Api::WebGl2 | Api::Vulkan | Api::Gltf => format.scalar.size(),
            Api::D3d11 | Api::D3d12 | Api::WebGpu => format.size().next_power_of_two().min(4),
            Api::D3d9 | Api::Metal => 4,
        };
        let stride_unit = if api == Api::WebGpu { 4 } else { unit };
        let is_known = !format.is_packed() || self.ten_bits().is_some();
        let is_wide = format.width > 4 || format.scalar.size() == 8;
        if !offset.is_multiple_of(unit)
            || !stride.is_multiple_of(stride_unit)
            || !is_known
            || is_wide
        {
            return None;
        }
        let (usage, set) = self.usage();
        Some(match api {
            Api::OpenGl => format!(
                "glEnableVertexAttribArray({location}); {}, {stride}, (void *){offset});",
                self.gl_call("glVertexAttrib", "GL_", ["GL_FALSE", "GL_TRUE"])
            ),
            Api::WebGl2 if stride > LONGEST_WEBGL_STRIDE => return None,
            Api::WebGl2 => format!(
                "gl.enableVertexAttribArray({location}); {}, {stride}, {offset});",
                self.gl_call("gl.vertexAttrib", "gl.", ["false", "true"])
            ),
            Api::Vulkan => format!(
                "VkVertexInputAttributeDescription{{{location}, {binding}, VK_FORMAT_{}, {offset}}}",
                self.vulkan()
            ),
            Api::D3d9 => format!(
                "{{{binding}, {offset}, D3DDECLTYPE_{}, D3DDECLMETHOD_DEFAULT, D3DDECLUSAGE_{usage}, {set}}},",
                self.d3d9()?
            ),
            Api::D3d11 | Api::D3d12 => {
                let class =
                    if api == Api::D3d11 { "D3D11_INPUT" } else { "D3D12_INPUT_CLASSIFICATION" };
                format!(
                    "{{\"{usage}\", {set}, DXGI_FORMAT_{}, {binding}, {offset}, {class}_PER_VERTEX_DATA, 0}},",
                    self.dxgi()?
                )
            }
            Api::Metal => {
                let own = format!("descriptor.attributes[{location}]");
                format!(
                    "{own}.format = MTLVertexFormat{}; {own}.offset = {offset}; {own}.bufferIndex = {binding};",
                    self.metal()
                )
            }
            Api::WebGpu => format!(
                "{{ shaderLocation: {location}, offset: {offset}, format: \"{}\" }},",
                self.webgpu()?
            ),
            Api::Gltf => return None,
        })
    }

    /// Direct3D's word for the attribute, and its number.
    fn usage(&self) -> (&'static str, usize) {
        match self.field.semantic {
            Semantic::Position => ("POSITION", 0),
            Semantic::Normal => ("NORMAL", 0),
            Semantic::Tangent => ("TANGENT", 0),
            Semantic::Uv(set) => ("TEXCOORD", set as usize),
            Semantic::Color(set) => ("COLOR", set as usize),
            Semantic::Joints(set) => ("BLENDINDICES", set as usize),
            Semantic::Weights(set) => ("BLENDWEIGHT", set as usize),
            // Clear of the few sets that real uvs take.
            Semantic::FacetNormal | Semantic::Morph { .. } | Semantic::Custom(_) => {
                ("TEXCOORD", 4 + self.location)
            }
        }
    }

    /// C's name for the scalar, which OpenGL and Metal build on.
    fn c_type(&self) -> &'static str {
        match self.field.format.scalar {
            Scalar::F16 => "Half",
            Scalar::F32 | Scalar::F64 => "Float",
            Scalar::I8 | Scalar::U8 => "Char",
            Scalar::I16 | Scalar::U16 => "Short",
            Scalar::I32 | Scalar::U32 | Scalar::I64 | Scalar::U64 => "Int",
        }
    }

    fn is_signed(&self) -> bool {
        self.ten_bits().unwrap_or(self.field.format.scalar.is_signed())
    }

    /// The call as far as the argument before the stride. `prefix` is that of the constants.
    fn gl_call(&self, stem: &str, prefix: &str, booleans: [&str; 2]) -> String {
        let name = match self.c_type() {
            _ if self.ten_bits().is_some() => "INT_2_10_10_10_REV".into(),
            "Half" => "HALF_FLOAT".into(),
            "Char" => "BYTE".into(),
            other => other.to_uppercase(),
        };
        let sign = if self.is_signed() { "" } else { "UNSIGNED_" };
        let arguments =
            format!("{}, {}, {prefix}{sign}{name}", self.location, self.field.format.width);
        match self.reading() {
            Reading::Integer => format!("{stem}IPointer({arguments}"),
            reading => format!(
                "{stem}Pointer({arguments}, {}",
                booleans[usize::from(reading == Reading::Share)]
            ),
        }
    }

    fn channels(&self, width: usize) -> String {
        let bits = 8 * self.field.format.scalar.size();
        "RGBA".chars().take(width).map(|channel| format!("{channel}{bits}")).collect()
    }

    fn vulkan(&self) -> String {
        let sign = if self.is_signed() { 'S' } else { 'U' };
        let VertexFormat { scalar, width, .. } = self.field.format;
        let kind = match self.reading() {
            _ if self.ten_bits().is_some() => return format!("A2B10G10R10_{sign}NORM_PACK32"),
            Reading::Float => "FLOAT",
            Reading::Share => "NORM",
            Reading::Scaled if scalar.size() < 4 => "SCALED",
            Reading::Scaled | Reading::Integer => "INT",
        };
        // Few drivers have three numbers of 8 or 16 bits.
        format!("{}_{sign}{kind}", self.channels(self.usual_width().unwrap_or(width)))
    }

    fn dxgi(&self) -> Option<String> {
        if let Some(is_signed) = self.ten_bits() {
            return (!is_signed).then(|| "R10G10B10A2_UNORM".into());
        }
        let sign = if self.is_signed() { 'S' } else { 'U' };
        let kind = match self.reading() {
            Reading::Float => "FLOAT".into(),
            Reading::Share => format!("{sign}NORM"),
            Reading::Scaled | Reading::Integer => format!("{sign}INT"),
        };
        Some(format!("{}_{kind}", self.channels(self.usual_width()?)))
    }

    fn d3d9(&self) -> Option<String> {
        if let Some(is_signed) = self.ten_bits() {
            return is_signed.then(|| "DEC3N".into());
        }
        let share = if self.reading() == Reading::Share { "N" } else { "" };
        let (name, widths): (_, &[usize]) = match self.field.format.scalar {
            Scalar::F32 => ("FLOAT", &[1, 2, 3, 4]),
            Scalar::F16 => ("FLOAT16_", &[2, 4]),
            Scalar::U8 => ("UBYTE", &[4]),
            Scalar::I16 => ("SHORT", &[2, 4]),
            Scalar::U16 if self.reading() == Reading::Share => ("USHORT", &[2, 4]),
            _ => return None,
        };
        Some(format!("{name}{}{share}", self.width_among(widths)?))
    }

    fn metal(&self) -> String {
        let width = match self.field.format.width {
            _ if self.ten_bits().is_some() => "1010102".into(),
            1 => String::new(),
            width => width.to_string(),
        };
        let sign = if self.is_signed() { "" } else { "U" };
        let share = if self.reading() == Reading::Share { "Normalized" } else { "" };
        format!("{sign}{}{width}{share}", self.c_type())
    }

    fn webgpu(&self) -> Option<String> {
        if let Some(is_signed) = self.ten_bits() {
            return (!is_signed).then(|| "unorm10-10-10-2".into());
        }
        let (is_share, scalar) = (self.reading() == Reading::Share, self.field.format.scalar);
        Some(VertexFormat::normalised_if(is_share, scalar, self.usual_width()?).to_string())
    }
}
