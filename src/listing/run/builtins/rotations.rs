//! Unity's quaternions, which many rings are made with.

use std::rc::Rc;

use glam::{DQuat, DVec3, EulerRot};

use super::Call;
use super::vector_maths::spatial;
use crate::listing::number::Numeric;
use crate::listing::run::value::{Kind, Object, Value};
use crate::listing::run::{Machine, Run};

impl Machine<'_> {
    pub(super) fn rotation(&mut self, call: &Call) -> Option<Value> {
        let mut numbers = Vec::new();
        for value in call.values() {
            match value.sequence() {
                Some(_) => numbers.extend(self.parts(&value).ok()?),
                None => numbers.push(self.number(&value).ok()?.real()),
            }
        }
        let rotation = match (call.key, &numbers[..]) {
            ("euler", &[x, y, z]) => {
                DQuat::from_euler(EulerRot::YXZ, y.to_radians(), x.to_radians(), z.to_radians())
            }
            ("angleaxis", &[angle, x, y, z]) => {
                DQuat::from_axis_angle(DVec3::new(x, y, z).try_normalize()?, angle.to_radians())
            }
            ("lookrotation", &[x, y, z, ref up @ ..]) => {
                let ahead = DVec3::new(x, y, z).try_normalize()?;
                let right = <[f64; 3]>::try_from(up)
                    .map_or(DVec3::Y, DVec3::from)
                    .cross(ahead)
                    .try_normalize()?;
                DQuat::from_mat3(&glam::DMat3::from_cols(right, ahead.cross(right), ahead))
            }
            _ => return None,
        };
        Some(self.rotation_value(rotation))
    }

    fn rotation_value(&self, rotation: DQuat) -> Value {
        let value = self.vector_from(&rotation.to_array(), Numeric::F64);
        if let Some(own) = value.object() {
            own.kind.set(Kind::Rotation);
        }
        value
    }

    pub(in crate::listing::run) fn rotate(
        &mut self,
        rotation: &Rc<Object>,
        other: &Value,
    ) -> Run<Value> {
        let (own, parts) = match (self.parts(&Value::Object(rotation.clone())), self.parts(other)) {
            (Ok(own), Ok(parts)) => (DQuat::from_slice(&own), parts),
            (Err(unknown), _) | (_, Err(unknown)) => return Ok(unknown),
        };
        if other.of_kind(|kind| kind == Kind::Rotation).is_some() {
            return Ok(self.rotation_value(own * DQuat::from_slice(&parts)));
        }
        Ok(self.vector_from(&own.normalize().mul_vec3(spatial(&parts)).to_array(), Numeric::F32))
    }
}
