//! The buffers that a picture is drawn into, and the texture that shows it.

use three_d::Context;
use three_d::context::{self as gl, HasContext};

use super::palette::Rgb;
use crate::error::Error;

pub struct Target {
    pub texture: gl::Texture,
    shown: gl::Framebuffer,
    /// The plain one, then the multisampled one, each with its colour and depth.
    surfaces: [(gl::Framebuffer, [gl::Renderbuffer; 2]); 2],
    size: [i32; 2],
    is_multisampled: bool,
}

impl Target {
    pub fn new(gl: &Context) -> Result<Self, Error> {
        // SAFETY: creates objects on the current context, which they live as long as.
        unsafe {
            let renderbuffer = || gl.create_renderbuffer().map_err(Error::graphics);
            let framebuffer = || gl.create_framebuffer().map_err(Error::graphics);
            let surface = || Ok::<_, Error>((framebuffer()?, [renderbuffer()?, renderbuffer()?]));
            Ok(Self {
                texture: gl.create_texture().map_err(Error::graphics)?,
                shown: framebuffer()?,
                surfaces: [surface()?, surface()?],
                size: [0, 0],
                is_multisampled: false,
            })
        }
    }

    fn resize(&mut self, gl: &Context, [width, height]: [i32; 2]) -> Result<(), Error> {
        // SAFETY: only our own objects are named, and no pixel data is passed.
        unsafe {
            let largest = gl.get_parameter_i32(gl::MAX_RENDERBUFFER_SIZE);
            if width.max(height) > largest {
                return Err(Error::graphics(format!(
                    "this driver draws pictures of at most {largest} pixels a side"
                )));
            }
            gl.bind_texture(gl::TEXTURE_2D, Some(self.texture));
            let no_data = gl::PixelUnpackData::Slice(None);
            gl.tex_image_2d(
                gl::TEXTURE_2D,
                0,
                gl::RGBA8 as i32,
                width,
                height,
                0,
                gl::RGBA,
                gl::UNSIGNED_BYTE,
                no_data,
            );
            for filter in [gl::TEXTURE_MIN_FILTER, gl::TEXTURE_MAG_FILTER] {
                gl.tex_parameter_i32(gl::TEXTURE_2D, filter, gl::NEAREST as i32);
            }
            gl.bind_framebuffer(gl::FRAMEBUFFER, Some(self.shown));
            gl.framebuffer_texture_2d(
                gl::FRAMEBUFFER,
                gl::COLOR_ATTACHMENT0,
                gl::TEXTURE_2D,
                Some(self.texture),
                0,
            );
            let attachments =
                [(gl::RGBA8, gl::COLOR_ATTACHMENT0), (gl::DEPTH_COMPONENT24, gl::DEPTH_ATTACHMENT)];
            for ((framebuffer, renderbuffers), samples) in self.surfaces.into_iter().zip([0, 4]) {
                gl.bind_framebuffer(gl::FRAMEBUFFER, Some(framebuffer));
                for (renderbuffer, (format, attachment)) in
                    renderbuffers.into_iter().zip(attachments)
                {
                    gl.bind_renderbuffer(gl::RENDERBUFFER, Some(renderbuffer));
                    gl.renderbuffer_storage_multisample(
                        gl::RENDERBUFFER,
                        samples,
                        format,
                        width,
                        height,
                    );
                    gl.framebuffer_renderbuffer(
                        gl::FRAMEBUFFER,
                        attachment,
                        gl::RENDERBUFFER,
                        Some(renderbuffer),
                    );
                }
            }
            gl.bind_framebuffer(gl::FRAMEBUFFER, None);
        }
        super::check_memory(gl).map(|()| self.size = [width, height])
    }

    fn surface(&self) -> gl::Framebuffer {
        self.surfaces[usize::from(self.is_multisampled)].0
    }

    pub fn begin(&mut self, gl: &Context, size: [u32; 2], multisample: bool) -> Result<(), Error> {
        // An error left by another user of the context is not ours to report.
        _ = super::check_memory(gl);
        if size.map(|side| side as i32) != self.size {
            self.resize(gl, size.map(|side| side as i32))?;
        }
        self.is_multisampled = multisample;
        // SAFETY: binds our own complete framebuffer.
        unsafe {
            gl.bind_framebuffer(gl::FRAMEBUFFER, Some(self.surface()));
            gl.disable(gl::SCISSOR_TEST);
        }
        Ok(())
    }

    pub fn clear(&self, gl: &Context, backdrop: Rgb) {
        let [r, g, b] = backdrop.map(|part| f32::from(part) / 255.0);
        // SAFETY: sets state and clears the framebuffer that `begin` has bound.
        unsafe {
            gl.color_mask(true, true, true, true);
            gl.depth_mask(true);
            gl.clear_color(r, g, b, 1.0);
            gl.clear(gl::COLOR_BUFFER_BIT | gl::DEPTH_BUFFER_BIT);
        }
    }

    /// Leaves the context as egui expects it, and waits for the driver, so that the caller can tell
    /// how slow it is.
    pub fn end(&self, gl: &Context) {
        // SAFETY: plain state.
        unsafe {
            gl.color_mask(true, true, true, true);
            gl.bind_framebuffer(gl::FRAMEBUFFER, None);
            gl.finish();
        }
    }

    pub fn present(&self, gl: &Context) {
        let [width, height] = self.size;
        // SAFETY: both framebuffers are ours, and of this size.
        unsafe {
            gl.bind_framebuffer(gl::READ_FRAMEBUFFER, Some(self.surface()));
            gl.bind_framebuffer(gl::DRAW_FRAMEBUFFER, Some(self.shown));
            gl.blit_framebuffer(
                0,
                0,
                width,
                height,
                0,
                0,
                width,
                height,
                gl::COLOR_BUFFER_BIT,
                gl::NEAREST,
            );
            gl.bind_framebuffer(gl::FRAMEBUFFER, None);
        }
    }

    pub fn read(&self, gl: &Context) -> image::RgbaImage {
        let [width, height] = self.size;
        let mut picture = image::RgbaImage::new(width as u32, height as u32);
        // SAFETY: the picture has four bytes for each pixel that is read.
        unsafe {
            gl.bind_framebuffer(gl::FRAMEBUFFER, Some(self.shown));
            gl.read_pixels(
                0,
                0,
                width,
                height,
                gl::RGBA,
                gl::UNSIGNED_BYTE,
                gl::PixelPackData::Slice(Some(&mut picture)),
            );
            gl.bind_framebuffer(gl::FRAMEBUFFER, None);
        }
        image::imageops::flip_vertical_in_place(&mut picture);
        picture
    }
}
