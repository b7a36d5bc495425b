//! The texture that pictures are drawn into, with a multisampled buffer in front of it.

use three_d::Context;
use three_d::context::{self as gl, HasContext};

use super::palette::Rgb;

pub struct Target {
    pub texture: gl::Texture,
    /// The plain framebuffer, then the multisampled one.
    framebuffers: [gl::Framebuffer; 2],
    /// The plain depth, and the multisampled colour and depth.
    renderbuffers: [gl::Renderbuffer; 3],
    size: [i32; 2],
    is_multisampled: bool,
}

impl Target {
    pub fn new(gl: &Context) -> Result<Self, String> {
        // SAFETY: creates objects on the current context, which they live as long as.
        unsafe {
            Ok(Self {
                texture: gl.create_texture()?,
                framebuffers: [gl.create_framebuffer()?, gl.create_framebuffer()?],
                renderbuffers: [gl.create_renderbuffer()?, gl.create_renderbuffer()?, gl.create_renderbuffer()?],
                size: [0, 0],
                is_multisampled: false,
            })
        }
    }

    fn resize(&mut self, gl: &Context, [width, height]: [i32; 2]) -> Result<(), String> {
        // SAFETY: only our own objects are named, and no pixel data is passed.
        unsafe {
            let largest = gl.get_parameter_i32(gl::MAX_RENDERBUFFER_SIZE);
            if width.max(height) > largest {
                return Err(format!("this driver draws pictures of at most {largest} pixels a side"));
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
            gl.bind_framebuffer(gl::FRAMEBUFFER, Some(self.framebuffers[0]));
            gl.framebuffer_texture_2d(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, gl::TEXTURE_2D, Some(self.texture), 0);
            let depth = (gl::DEPTH_COMPONENT24, gl::DEPTH_ATTACHMENT);
            let attachments = [(0, depth), (1, (gl::RGBA8, gl::COLOR_ATTACHMENT0)), (1, depth)];
            for (renderbuffer, (owner, (format, attachment))) in self.renderbuffers.into_iter().zip(attachments) {
                gl.bind_framebuffer(gl::FRAMEBUFFER, Some(self.framebuffers[owner]));
                gl.bind_renderbuffer(gl::RENDERBUFFER, Some(renderbuffer));
                gl.renderbuffer_storage_multisample(gl::RENDERBUFFER, 4 * owner as i32, format, width, height);
                gl.framebuffer_renderbuffer(gl::FRAMEBUFFER, attachment, gl::RENDERBUFFER, Some(renderbuffer));
            }
            gl.bind_framebuffer(gl::FRAMEBUFFER, None);
        }
        super::check_memory(gl).map(|()| self.size = [width, height])
    }

    pub fn begin(&mut self, gl: &Context, size: [u32; 2], multisample: bool, backdrop: Rgb) -> Result<(), String> {
        // An error left by another user of the context is not ours to report.
        _ = super::check_memory(gl);
        if size.map(|side| side as i32) != self.size {
            self.resize(gl, size.map(|side| side as i32))?;
        }
        self.is_multisampled = multisample;
        let [r, g, b] = backdrop.map(|part| f32::from(part) / 255.0);
        // SAFETY: sets state and clears our own complete framebuffer.
        unsafe {
            gl.bind_framebuffer(gl::FRAMEBUFFER, Some(self.framebuffers[usize::from(multisample)]));
            gl.disable(gl::SCISSOR_TEST);
            gl.color_mask(true, true, true, true);
            gl.depth_mask(true);
            gl.clear_color(r, g, b, 1.0);
            gl.clear(gl::COLOR_BUFFER_BIT | gl::DEPTH_BUFFER_BIT);
        }
        Ok(())
    }

    /// Resolves the samples, and leaves the context as egui expects it.
    pub fn end(&self, gl: &Context) {
        let [width, height] = self.size;
        // SAFETY: both framebuffers are ours, and of this size.
        unsafe {
            gl.color_mask(true, true, true, true);
            if self.is_multisampled {
                gl.bind_framebuffer(gl::DRAW_FRAMEBUFFER, Some(self.framebuffers[0]));
                gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, gl::COLOR_BUFFER_BIT, gl::NEAREST);
            }
            gl.bind_framebuffer(gl::FRAMEBUFFER, None);
            gl.finish();
        }
    }

    pub fn read(&self, gl: &Context) -> image::RgbaImage {
        let [width, height] = self.size;
        let mut picture = image::RgbaImage::new(width as u32, height as u32);
        // SAFETY: the picture has four bytes for each pixel that is read.
        unsafe {
            gl.bind_framebuffer(gl::FRAMEBUFFER, Some(self.framebuffers[0]));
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
