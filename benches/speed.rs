//! The speed table of docs/performance.md: ratios to assimp, to f3d and to a small mesh, all in one
//! run.
//!
//! `cargo bench --bench speed` needs Linux with assimp, f3d, GNU time, Xvfb, xdotool, numpy and
//! RenderDoc.

#[path = "../tests/program/desktop.rs"]
mod desktop;

use std::path::Path;
use std::time::{Duration, Instant};

use desktop::{Desktop, Window};

const PROGRAM: &str = env!("CARGO_BIN_EXE_stripscope");

struct Bench {
    desktop: Desktop,
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    peak_bytes: f64,
}

/// The seconds of each frame or pick in one window.
struct Session {
    hovering: Vec<f64>,
    scrolling: Vec<f64>,
    stepping: Vec<f64>,
    orbiting: Vec<f64>,
    picks: Vec<f64>,
    /// Frames that are drawn while nothing happens.
    idle: usize,
}

/// While orbiting, only about every other frame draws the mesh.
const ORBIT_PERCENT: usize = 90;

fn row(what: &str, measured: f64, target: Option<f64>, detail: &str) {
    let verdict = target.map_or("–".into(), |most| {
        format!("{most}{}", if measured <= most { "" } else { ", missed" })
    });
    println!("| {what} | {measured:.2} | {verdict} | {detail} |");
}

fn ratio(what: &str, [ours, theirs]: [f64; 2], target: Option<f64>) {
    let (unit, scale) = if ours.max(theirs) < 1e-3 { ("µs", 1e6) } else { ("ms", 1e3) };
    let times = format!("{:.1} {unit} against {:.1} {unit}", scale * ours, scale * theirs);
    row(what, ours / theirs, target, &times);
}

fn percentile(mut seconds: Vec<f64>, percent: usize) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[(seconds.len() - 1) * percent / 100]
}

impl Bench {
    fn folder(&self) -> &Path {
        self.desktop.data.path()
    }

    fn run(&self, program: &str, arguments: &str) -> Cost {
        let mut command = self.desktop.command("time");
        command.current_dir(self.folder()).args(["-f", "%M", program]).args(arguments.split(' '));
        let started = Instant::now();
        let output = command.output().expect("GNU time is needed");
        let seconds = started.elapsed().as_secs_f64();
        let messages = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{program} {arguments}: {messages}");
        let kibibytes: f64 =
            messages.lines().last().and_then(|line| line.parse().ok()).expect("a peak size");
        Cost { seconds, peak_bytes: 1024.0 * kibibytes }
    }

    /// The quickest of five runs of each, taken in turns.
    fn race(&self, commands: [(&str, String); 2]) -> [Cost; 2] {
        let runs = [(); 5]
            .map(|()| commands.each_ref().map(|(program, arguments)| self.run(program, arguments)));
        [0, 1].map(|side| {
            runs.iter().map(|run| run[side]).min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap()
        })
    }

    fn terrain(&self, file: &str, cells: u32, more: &str) {
        let source =
            format!("terrain:rows={cells},cols={cells},heights=noise,max_height={}", cells / 5);
        self.run(
            PROGRAM,
            format!("convert {source} -o {file} --without normals,uvs {more}").trim_end(),
        );
    }

    fn commands(&self) {
        for (format, target) in [("ply", 0.4), ("obj", 0.3), ("glb", 0.65)] {
            let file = format!("2m.{format}");
            self.terrain(&file, 1000, "");
            let costs = self.race([
                (PROGRAM, format!("inspect {file}")),
                ("assimp", format!("info {file} -r")),
            ]);
            ratio(
                &format!("`inspect` against assimp, {}", format.to_uppercase()),
                costs.map(|c| c.seconds),
                Some(target),
            );
            let ours = format!("render {file} -o ours.png --size 1024x768");
            let costs = self.race([
                (PROGRAM, ours),
                ("f3d", format!("{file} --output f3d.png --resolution 1024,768")),
            ]);
            ratio(
                &format!("`render` against f3d, {}", format.to_uppercase()),
                costs.map(|cost| cost.seconds),
                Some(0.7),
            );
        }
        let costs = self.race(["10m", "1m"].map(|size| (PROGRAM, format!("inspect {size}.glb"))));
        ratio("`inspect`, 10M against 1M triangles", costs.map(|cost| cost.seconds), Some(13.0));
        row("`inspect` at 10M, peak bytes a triangle", costs[0].peak_bytes / 1e7, Some(100.0), "");
    }

    /// Commands that should fill the cores, and those that write.
    fn batch(&self) {
        let ours = |arguments: &str| (PROGRAM, arguments.to_owned());
        let seconds = |commands| self.race(commands).map(|cost| cost.seconds);
        self.terrain("2m.glb", 1000, "");
        std::fs::create_dir(self.folder().join("many")).expect("room for a folder");
        for nth in 0..200 {
            self.terrain(&format!("many/{nth}.glb"), 40 + nth % 20, "");
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        for (what, command) in [
            ("`compare --quick`", "compare --quick 2m.glb"),
            ("`check` of 200 files", "check many"),
        ] {
            let alone = ("env", format!("RAYON_NUM_THREADS=1 {PROGRAM} {command}"));
            let what = format!("{what}, {cores} cores against one");
            ratio(&what, seconds([ours(command), alone]), Some(0.65));
        }
        let packed = "--layout strips --vertex position=sint16x3/16,byte_order=big -o ours.bin";
        for (what, options, theirs) in [
            (
                "to an optimised GLB",
                "--layout list-optimised -o ours.glb",
                "theirs.glb -fglb2 -icl",
            ),
            ("to packed strips", packed, "theirs.stl -fstlb"),
        ] {
            let theirs = ("assimp", format!("export 2m.glb {theirs}"));
            let times = seconds([ours(&format!("convert 2m.glb {options}")), theirs]);
            ratio(&format!("`convert` {what}, against assimp"), times, Some(1.0));
        }
    }

    fn diagnosis(&self) {
        const CELLS: u32 = 1000;
        let places = (0..=CELLS).flat_map(|z| (0..=CELLS).map(move |x| [x as f32, z as f32]));
        let positions = places.flat_map(|[x, z]| [x, 8.0 * (0.02 * x).sin() * (0.03 * z).cos(), z]);
        let vertices = Vec::from_iter(positions.flat_map(f32::to_le_bytes));
        for (file, pitch) in [("sound.ply", CELLS + 1), ("slipped.ply", CELLS)] {
            let mut bytes = Vec::from(format!(
                "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\n\
                 property float y\nproperty float z\nelement face {}\n\
                 property list uchar uint vertex_indices\nend_header\n",
                (CELLS + 1).pow(2),
                2 * CELLS.pow(2)
            ));
            bytes.extend(&vertices);
            for a in (0..CELLS).flat_map(|row| (0..CELLS).map(move |column| row * pitch + column)) {
                for triangle in [[a, a + pitch, a + 1], [a + 1, a + pitch, a + pitch + 1]] {
                    bytes.push(3);
                    bytes.extend(triangle.into_iter().flat_map(u32::to_le_bytes));
                }
            }
            std::fs::write(self.folder().join(file), bytes).expect("room for a mesh");
        }
        let costs =
            self.race(["slipped", "sound"].map(|name| (PROGRAM, format!("inspect {name}.ply"))));
        let what = "`inspect`, a wrong row step against the sound mesh";
        ratio(what, costs.map(|cost| cost.seconds), Some(10.0));
    }

    /// Packed terrains between as many random bytes.
    fn scan(&self) {
        let vertex = "position=sint16x3/128,normal=snorm8x3,uv=float16x2@10,byte_order=big";
        let mut bytes = Vec::new();
        for nth in 1..=32 {
            let source =
                format!("terrain:rows={},cols=60,heights=noise,max_height=12", 70 + nth % 8);
            self.run(
                PROGRAM,
                &format!("convert {source} --layout list --vertex {vertex} -o one.bin"),
            );
            let mesh = std::fs::read(self.folder().join("one.bin")).expect("it was just written");
            bytes.extend(mesh.iter().map(|_| fastrand::u8(..)).chain(mesh.iter().copied()));
            if nth == 8 || nth == 32 {
                std::fs::write(self.folder().join(format!("{nth}.pak")), &bytes).expect("room");
            }
        }
        let costs = self.race([32, 8].map(|count| (PROGRAM, format!("scan {count}.pak"))));
        let what = format!("`scan`, {} MB against a quarter of it", bytes.len() / 1_000_000);
        ratio(&what, costs.map(|cost| cost.seconds), Some(5.0));
    }

    /// Frames of small draws, each with other vertices.
    fn capture(&self) {
        let [many, few, eight] = ["2000", "500", "8"].map(|draws| self.desktop.capture(draws));
        let inspect = |capture: &Path| format!("inspect {}", capture.display());
        let costs = self.race([&many, &few].map(|own| (PROGRAM, inspect(own))));
        let what = "`inspect` of a capture, 2,000 draws against 500";
        ratio(what, costs.map(|cost| cost.seconds), Some(4.0));
        let every = format!("STRIPSCOPE_REPLAY_ALL=1 {PROGRAM} {}", inspect(&few));
        let costs = self.race([(PROGRAM, inspect(&few)), ("env", every)]);
        ratio("500 draws, against a replay for each", costs.map(|cost| cost.seconds), None);
        let frames = [many, eight].map(|capture| {
            let window = self.desktop.open(&capture, "_capture.rdc");
            // Each click chooses another row of the Meshes table.
            let step = |nth| format!("mousemove 560 {} click 1", 536 + 20 * (nth % 8));
            percentile(self.frames(&window, step), 90)
        });
        ratio("A frame while choosing draws, 2,000 against 8", frames, Some(2.0));
    }

    /// A terrain with normals and uvs against its optimised list, and against 14-bit positions.
    fn diff(&self) {
        let source = "terrain:rows=1000,cols=1000,heights=noise,max_height=200";
        self.run(PROGRAM, &format!("convert {source} -o plain.glb --layout list"));
        self.run(PROGRAM, "convert plain.glb -o optimised.glb --layout list-optimised");
        self.run(PROGRAM, "convert optimised.glb -o exact.stl");
        let mut bytes = std::fs::read(self.folder().join("exact.stl")).expect("it was written");
        // After its header, an STL has 50 bytes a triangle: a normal, three corners and a flag.
        let corners = bytes[84..].chunks_mut(50).flat_map(|own| own[12..48].as_chunks_mut().0);
        for word in corners {
            let step = 1000.0 / 16_383.0;
            *word = ((f32::from_le_bytes(*word) / step).round() * step).to_le_bytes();
        }
        std::fs::write(self.folder().join("rounded.stl"), bytes).expect("room for a mesh");
        for (what, command, target) in [
            ("`diff` with its optimised list", "diff plain.glb optimised.glb", Some(10.0)),
            ("`diff` with a rounded STL of that", "diff plain.glb rounded.stl", Some(10.0)),
            ("`inspect --costs`", "inspect plain.glb --costs", None),
        ] {
            let costs = self.race([command, "inspect plain.glb"].map(|own| (PROGRAM, own.into())));
            ratio(&format!("{what}, against `inspect`"), costs.map(|cost| cost.seconds), target);
        }
    }

    /// Generators of 100,000 triangles. `inspect` also diagnoses what they make.
    fn code(&self) {
        for (file, text) in [
            ("vase.cpp", include_str!("../assets/listings/vase.cpp")),
            ("crown.py", include_str!("../tests/listings/crown.py")),
            ("real.py", concat!(include_str!("../tests/listings/crown.py"), "crown(25000, 1.0)")),
        ] {
            std::fs::write(self.folder().join(file), text).expect("room for a listing");
        }
        let costs = self.race([
            (PROGRAM, "inspect crown.py:points=25000,height=1".into()),
            ("python3", "real.py".into()),
        ]);
        ratio("`inspect` of Python code against CPython", costs.map(|cost| cost.seconds), None);
        let sources = ["vase.cpp:sides=250,bands=200", "sphere:slices=250,layers=200"];
        let costs = self.race(sources.map(|source| (PROGRAM, format!("inspect {source}"))));
        ratio(
            "`inspect` of C++ code against a built-in shape",
            costs.map(|cost| cost.seconds),
            None,
        );
    }

    /// The seconds of every frame while `step` is done 40 times.
    fn frames(&self, window: &Window, step: impl Fn(u32) -> String) -> Vec<f64> {
        for nth in 0..40 {
            self.desktop.xdotool(&format!("{} sleep 0.05", step(nth)));
        }
        window.rest()
    }

    fn session(&self, file: &str) -> Session {
        let window = self.desktop.open(self.folder().join(file), file);
        window.picks.try_iter().for_each(drop);
        let hovering =
            self.frames(&window, |nth| format!("mousemove {} {}", 760 + 5 * nth, 300 + nth));
        let picks = window.picks.try_iter().collect();
        let scrolling = self.frames(&window, |_| "mousemove 200 500 click 5".into());
        self.desktop.xdotool("mousemove 860 330 sleep 0.3 click 1");
        window.rest();
        let stepping =
            self.frames(&window, |nth| format!("key {}", if nth < 20 { "Down" } else { "Right" }));
        self.desktop.xdotool("key Escape sleep 0.5");
        window.rest();
        self.desktop.xdotool("mousedown 1");
        let orbiting = self.frames(&window, |nth| format!("mousemove {} 330", 870 + 4 * nth));
        self.desktop.xdotool("mouseup 1 sleep 0.5");
        window.rest();
        // One last frame may still be under way.
        while window.frames.recv_timeout(Duration::from_secs(6)).is_ok_and(|frame| frame.0 > 0.1) {}
        std::thread::sleep(Duration::from_secs(6));
        let idle = window.frames.try_iter().count();
        Session { hovering, scrolling, stepping, orbiting, picks, idle }
    }

    fn window(&self) {
        let both = ["10m.glb", "1k.glb"].map(|file| self.session(file));
        let against = |what: &str, times: fn(&Session) -> &[f64], percent, target| {
            let times = both.each_ref().map(|own| percentile(times(own).to_vec(), percent));
            ratio(what, times, target);
        };
        let what = "A hovering frame, 10M against 1,000 triangles";
        against(what, |own| &own.hovering, 50, Some(1.5));
        against("A hovering frame, 95th percentile", |own| &own.hovering, 95, Some(2.0));
        against("The pick alone, 95th percentile", |own| &own.picks, 95, None);
        against("A scrolling frame", |own| &own.scrolling, 50, Some(1.5));
        against("A stepping frame", |own| &own.stepping, 50, Some(1.5));
        against("An orbiting frame", |own| &own.orbiting, ORBIT_PERCENT, None);
        row("Repaints of an idle window in 6 s", both[0].idle as f64, Some(0.0), "");

        self.terrain("draws.json", 100, "--layout strips --max-strip 4");
        self.terrain("draw.json", 100, "--layout strip");
        let times = ["draws.json", "draw.json"]
            .map(|file| percentile(self.session(file).orbiting, ORBIT_PERCENT));
        ratio("An orbiting frame, 10,000 draws against one", times, None);
    }
}

/// Its parts can be run alone, as in `cargo bench --bench speed -- diff scan`.
fn main() {
    let bench = Bench { desktop: Desktop::start() };
    for (file, cells) in [("1k.glb", 22), ("1m.glb", 707), ("10m.glb", 2236)] {
        bench.terrain(file, cells, "");
    }
    println!("| What | Ratio | Target | Times |\n|---|---|---|---|");
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|own| !own.starts_with('-')));
    for (name, part) in [
        ("commands", Bench::commands as fn(&Bench)),
        ("batch", Bench::batch),
        ("diagnosis", Bench::diagnosis),
        ("diff", Bench::diff),
        ("code", Bench::code),
        ("scan", Bench::scan),
        ("capture", Bench::capture),
        ("window", Bench::window),
    ] {
        if wanted.is_empty() || wanted.iter().any(|own| own == name) {
            part(&bench);
        }
    }
}
