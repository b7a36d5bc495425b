"""Prints the triangle strips of a VTK or PLY file as JSON, as VTK or plyfile reads them."""
import itertools
import json
import sys


def from_vtk(path):
    from vtkmodules.vtkCommonCore import vtkIdList
    from vtkmodules.vtkIOLegacy import vtkPolyDataReader

    reader, ids = vtkPolyDataReader(), vtkIdList()
    reader.SetFileName(path)
    reader.Update()
    cells = reader.GetOutput().GetStrips()
    cells.InitTraversal()
    while cells.GetNextCell(ids):
        yield [ids.GetId(i) for i in range(ids.GetNumberOfIds())]


def from_ply(path):
    from plyfile import PlyData

    indices = PlyData.read(path)["tristrips"]["vertex_indices"][0].tolist()
    return (list(strip) for is_cut, strip in itertools.groupby(indices, lambda index: index == -1) if not is_cut)


path = sys.argv[1]
print(json.dumps(list((from_vtk if path.endswith(".vtk") else from_ply)(path))))
