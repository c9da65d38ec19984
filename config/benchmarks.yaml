# The public datasets, and the papers' views of them. See docs/reference/datasets.md.

datasets:
  kinetics400: {format: kinetics}
  ucf101: {format: ucf101}
  hmdb51: {format: hmdb51}
  ssv2: {format: something}

benchmarks:
  ucf12:
    dataset: ucf101
    annotations: {format: stprivacy, path: stprivacy/ucf101_privacy_attribute_label.pickle}
    classes:
      climb: [RockClimbingIndoor, RopeClimbing]
      fencing: Fencing
      golf: GolfSwing
      kick_ball: SoccerPenalty
      pullup: PullUps
      punch: Punch
      pushup: PushUps
      ride_bike: Biking
      ride_horse: HorseRiding
      shoot_ball: Basketball
      shoot_bow: Archery
      walk: WalkingWithDog
  hmdb12:
    dataset: hmdb51
    annotations: {format: stprivacy, path: stprivacy/hmdb51_privacy_attribute_label.pickle}
    classes: [climb, fencing, golf, kick_ball, pullup, punch, pushup, ride_bike, ride_horse,
              shoot_ball, shoot_bow, walk]
  pa_hmdb51:
    dataset: hmdb51
    annotations: {format: pa_hmdb51, path: pa_hmdb51}
  ssv2:
    dataset: ssv2
    mirror: &sides
      - [Pulling something from left to right, Pulling something from right to left]
      - [Pushing something from left to right, Pushing something from right to left]
      - [Turning the camera left while filming something,
         Turning the camera right while filming something]

  # TC-CLIP's shots, and its first validation list: the other two hold training clips.
  hmdb51_2shot:
    dataset: hmdb51
    lists: &hmdb
      format: tc_clip
      root: splits/tc_clip
      labels: labels/hmdb_51_labels.csv
      train: hmdb_splits/train1_few_shot_2.txt
      test: hmdb_splits/val1.txt
  hmdb51_4shot:
    dataset: hmdb51
    lists: {<<: *hmdb, train: hmdb_splits/train1_few_shot_4.txt}
  hmdb51_8shot:
    dataset: hmdb51
    lists: {<<: *hmdb, train: hmdb_splits/train1_few_shot_8.txt}
  hmdb51_16shot:
    dataset: hmdb51
    lists: {<<: *hmdb, train: hmdb_splits/train1_few_shot_16.txt}
  ucf101_2shot:
    dataset: ucf101
    lists: &ucf
      format: tc_clip
      root: splits/tc_clip
      labels: labels/ucf_101_labels.csv
      train: ucf_splits/train1_few_shot_2.txt
      test: ucf_splits/val1.txt
  ucf101_4shot:
    dataset: ucf101
    lists: {<<: *ucf, train: ucf_splits/train1_few_shot_4.txt}
  ucf101_8shot:
    dataset: ucf101
    lists: {<<: *ucf, train: ucf_splits/train1_few_shot_8.txt}
  ucf101_16shot:
    dataset: ucf101
    lists: {<<: *ucf, train: ucf_splits/train1_few_shot_16.txt}
  ssv2_2shot:
    dataset: ssv2
    mirror: *sides
    lists: &ssv2
      format: tc_clip
      root: splits/tc_clip
      labels: labels/ssv2_labels.csv
      train: ssv2_splits/train1_few_shot_2.txt
      test: ssv2_splits/validation.txt
  ssv2_4shot:
    dataset: ssv2
    mirror: *sides
    lists: {<<: *ssv2, train: ssv2_splits/train1_few_shot_4.txt}
  ssv2_8shot:
    dataset: ssv2
    mirror: *sides
    lists: {<<: *ssv2, train: ssv2_splits/train1_few_shot_8.txt}
  ssv2_16shot:
    dataset: ssv2
    mirror: *sides
    lists: {<<: *ssv2, train: ssv2_splits/train1_few_shot_16.txt}

  # Something-Else: base classes, and novel ones.
  sth_else_base:
    dataset: ssv2
    lists: &else
      format: something
      root: something_else/fewshot
      labels: base_labels.json
      train: base_training_set.json
      test: base_validation_set.json
  sth_else_5shot:
    dataset: ssv2
    lists: {<<: *else, labels: finetune_labels.json, train: finetune_5shot_training.json,
            test: finetune_5shot_validation.json}
  sth_else_10shot:
    dataset: ssv2
    lists: {<<: *else, labels: finetune_labels.json, train: finetune_10shot_train.json,
            test: finetune_10shot_validation.json}

  # TRX's class splits: no class is in both the training and the test list.
  ucf101_5way:
    dataset: ucf101
    lists: &trx {format: trx, root: splits/trx/ucf_ARN, train: trainlist03.txt, test: testlist03.txt}
  hmdb51_5way: {dataset: hmdb51, lists: {<<: *trx, root: splits/trx/hmdb_ARN}}
  kinetics_5way: {dataset: kinetics400, lists: {<<: *trx, root: splits/trx/kinetics_CMN}}
  ssv2_small_5way: {dataset: ssv2, lists: {<<: *trx, root: splits/trx/ssv2_CMN}}
  ssv2_5way:
    dataset: ssv2
    lists: {format: trx, root: splits/trx/ssv2_OTAM, train: trainlist07.txt, test: testlist07.txt}
