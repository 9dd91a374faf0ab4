// SPDX-License-Identifier: BSD-3-Clause
#include <gtest/gtest.h>
#include <vtkMPIController.h>
#include <vtkNew.h>

int main(int argc, char** argv)
{
  vtkNew<vtkMPIController> world;
  world->Initialize(&argc, &argv);
  vtkMultiProcessController::SetGlobalController(world);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  world->Finalize();
  return status;
}
